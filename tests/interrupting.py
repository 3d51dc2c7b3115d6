"""A round to stop at random moments, and to compare with an unbroken run."""

import json
import os
import random
import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from functools import partial

import psutil

from readback.store.folder import RoundFolder
from support import readback, succeeded, table

VOICE = """
import numpy as np
import time
from readback.adapter import Speech

class Noted:
    def speak(self, prompt):
        if prompt.seed:  # not the warm-up
            with open("calls", "a") as calls:
                calls.write(prompt.text + "\\n")
            time.sleep(0.15)
        return Speech(np.random.default_rng(prompt.seed).uniform(-0.1, 0.1, 4000), 16_000)
"""
NOTED = {"name": "noted", "kind": "python", "model": "voice:Noted", "revision": "1"}
TEXTS = [f"Go {number}, then stop {number}." for number in range(4)]
PIECES = 2 * len(TEXTS)
WAYS = {
    "kill -9 of them all": lambda run: os.killpg(run.pid, signal.SIGKILL),
    "Ctrl-C": lambda run: os.killpg(run.pid, signal.SIGINT),
    "kill -9 of readback": lambda run: run.kill(),
}


def write_round(home, *others, **keys):
    home.mkdir(exist_ok=True)
    (home / "voice.py").write_text(VOICE)
    (home / "t.txt").write_text("\n".join(TEXTS))
    content = {"texts": "t.txt", "systems": [NOTED, *others], "routes": "segment"}
    content |= {"asrs": "wav2vec2", "notebook": False}
    (home / "r.yaml").write_text(json.dumps(content | keys))
    return home


def started(home, *arguments):
    command = [sys.executable, "-m", "readback", "run", *arguments]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    # A shell's background job, which the tests may be, ignores Ctrl-C and hands that down.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    return subprocess.Popen(command, cwd=home, start_new_session=True, preexec_fn=heed, **quiet)


def hashes(home, id_="r"):
    return table(RoundFolder(home / "results" / id_), "outputs")["sha256"].tolist()


def calls(home):
    return Counter((home / "calls").read_text().splitlines() if (home / "calls").exists() else [])


def stop_and_resume(home, moments, seed):
    """Each moment is a word of a job's command, or `call`. Gives how many runs were stopped."""
    rng, stopped = random.Random(seed), 0
    for number, moment in enumerate(moments):
        made, way = calls(home).total(), list(WAYS)[number % len(WAYS)]
        with started(home, "r.yaml") as run:
            while run.poll() is None and not (
                calls(home).total() > made if moment == "call" else _is_running(run, moment)
            ):
                time.sleep(0.02)
            time.sleep(rng.uniform(0, 0.3 if moment == "call" else 0.7))
            if run.poll() is None:
                WAYS[way](run)
            said = run.communicate()[1]
        stopped += run.returncode in (130, -signal.SIGKILL, -signal.SIGINT)
        assert "Traceback" not in said and "readback: " not in said, (moment, way, said)
        assert _has_ended(run.pid), f"jobs outlived {way} in {moment}"
    succeeded(readback("run", "r.yaml", cwd=home))
    return stopped


def _is_running(run, word):
    with suppress(psutil.Error):
        return any(word in each.cmdline() for each in psutil.Process(run.pid).children(True))
    return False


def _has_ended(session, seconds=10):
    def is_alive(process):
        with suppress(psutil.Error, ProcessLookupError):
            return os.getsid(process.pid) == session and process.status() != psutil.STATUS_ZOMBIE
        return False

    for _ in range(seconds * 10):
        if not any(map(is_alive, psutil.process_iter())):
            return True
        time.sleep(0.1)
    return False
