"""`kind: python`, and what a worker's faults cost."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile

from readback.errors import InputError
from readback.store.folder import RoundFolder
from support import (
    ROOT,
    generated,
    readback,
    refused,
    staged_round,
    succeeded,
    table,
    write_json_lines,
)

FAULTY = """
import os, signal, sys, time
import numpy as np
from readback.adapter import Speech

class Voice:
    def __init__(self, weights=None):
        if weights:
            open(weights)

    def speak(self, prompt):
        print("Chatter must not be taken for a reply.")
        match prompt.text:
            case "Crash.": os.kill(os.getpid(), signal.SIGSEGV)
            case "Exit.": sys.exit(3)
            case "Hang.": time.sleep(60)
            case "Raise.": raise MemoryError("no room")
            case "Stereo.": return Speech(np.zeros((9, 2)), 8000)
            case "Tuple.": return np.zeros(9), 8000
            case "Integers.": return Speech(np.full((1, 800), 16384, np.int16), 8000)
            case "Faster.": return Speech(np.zeros(1600), 16000)
            case "Nothing.": return Speech(np.zeros(0), 8000)
            case "Where?": return Speech(np.zeros(9), 8000, fault=sys.prefix)
        if prompt.reference_audio:
            size = os.path.getsize(prompt.reference_audio)
            return Speech(np.sin(np.arange(size) / 3) / 2, 8000, fault=prompt.reference_text)
        return Speech(np.zeros(800), 8000)
"""


def round_for(home, texts, **keys):
    (home / "faulty.py").write_text(FAULTY)
    write_json_lines(home / "t.jsonl", [{"text": text} for text in texts])
    system = {"name": "mine", "kind": "python", "model": "faulty:Voice"} | keys
    return f"texts: t.jsonl\nsystems: [{json.dumps(system)}]"


def test_the_example(tmp_path):
    succeeded(readback("run", ROOT / "examples" / "my_voice.yaml", cwd=tmp_path))
    requests = table(RoundFolder(tmp_path / "results" / "my_voice"), "requests")
    assert requests[["stop", "steps", "samples"]].to_numpy().tolist() == [
        ["EOS", 18, 54_400],
        ["CAP_WITHOUT_EOS", 10, 32_000],
    ]


def test_a_crash_a_hang_or_an_error_costs_one_request(tmp_path):
    texts = [
        "Crash.",
        "Fine.",
        "Hang.",
        "Exit.",
        "Raise.",
        "Stereo.",
        "Tuple.",
        "Nothing.",
        "Also fine.",
    ]
    folder = staged_round(
        tmp_path, round_for(tmp_path, texts, timeout_seconds=2) + "\nasrs: whisper-tiny"
    )
    requests = table(folder, "requests").set_index("text")
    assert list(requests["stop"] == "ABNORMAL") == ["fine" not in text.lower() for text in texts]
    reasons = requests["reason"]
    assert reasons["Crash."].startswith("error: the worker died: Segmentation fault")
    assert reasons["Hang."] == "error: no answer in 2 s"
    assert reasons["Exit."] == "error: the worker exited with status 3"
    assert reasons["Raise."] == "error: MemoryError at faulty.py:17: no room"
    assert (
        "one channel" in reasons["Stereo."] and "not readback.adapter.Speech" in reasons["Tuple."]
    )
    assert reasons["Nothing."] == "empty audio"
    assert requests["generate_seconds"]["Hang."] >= 2
    assert table(folder, "errors")["outputs"].item() == len(texts)


def test_a_model_that_cannot_load_stops_the_round(tmp_path):
    (tmp_path / "r.yaml").write_text(
        round_for(tmp_path, ["Fine."], options={"weights": "gone.bin"})
    )
    message = refused(readback("run", "r.yaml", cwd=tmp_path))
    assert "mine could not be loaded: FileNotFoundError at faulty.py:9" in message
    assert not (tmp_path / "results" / "r").exists()


def test_integers_and_a_change_of_rate_are_taken_as_meant(tmp_path):
    integers, faster = generated(tmp_path, round_for(tmp_path, ["Integers.", "Faster."]))
    assert (integers.peak, integers.samples) == (0.5, 800)
    assert (faster.sample_rate, faster.samples) == (8000, 800)


def test_it_runs_under_an_interpreter_that_has_only_numpy(tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "bare"], check=True)
    content = round_for(tmp_path, ["Where?"], python="bare/bin/python")
    with pytest.raises(InputError, match="mine needs numpy"):
        generated(tmp_path, content)
    (packages,) = (tmp_path / "bare").glob("lib/*/site-packages")
    for path in Path(np.__file__).parents[1].glob("numpy*"):
        (packages / path.name).symlink_to(path)
    (tmp_path / "bare").rename(tmp_path / "own")
    (request,) = generated(tmp_path, content.replace("bare/", "own/"))
    assert request.fault == str(tmp_path / "own")


def test_editing_the_class_redoes_its_work_despite_a_revision(tmp_path):
    content = round_for(tmp_path, ["Fine."], revision="1")
    assert [generated(tmp_path, content, run)[0].reused for run in "ab"] == [False, True]
    (tmp_path / "faulty.py").write_text(FAULTY.replace("800", "80"))
    assert generated(tmp_path, content)[0].samples == 80


def test_a_seed_tts_eval_list_brings_its_voices_and_is_scored_by_its_rule(tmp_path):
    (tmp_path / "en" / "prompts").mkdir(parents=True)
    (tmp_path / "en" / "meta.lst").write_text(
        "a|As in A.|prompts/a.wav|It's 7:30.\nb|As in B.|prompts/b.wav|It's 7:30.\n"
    )
    content = round_for(tmp_path, [], clones=True, revision="1").replace("t.jsonl", "en/meta.lst")
    with pytest.raises(InputError, match="the reference audio of a is missing"):
        generated(tmp_path, content)
    for name, length in [("a", 978), ("b", 1978)]:
        soundfile.write(tmp_path / "en" / "prompts" / f"{name}.wav", np.zeros(length), 8000)
    folder = staged_round(tmp_path, content + "\nasrs: whisper-tiny\nrules: seed-tts-eval")
    assert table(folder, "requests")[["fault", "samples"]].to_numpy().tolist() == [
        ["As in A.", 2000],
        ["As in B.", 4000],
    ]
    assert list(table(folder, "scores")["n"]) == [2, 2]

    generated(tmp_path, content)
    soundfile.write(tmp_path / "en" / "prompts" / "b.wav", np.zeros(78), 8000)
    assert [(each.reused, each.samples) for each in generated(tmp_path, content)] == [
        (True, 2000),
        (False, 200),
    ]
