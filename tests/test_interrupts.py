import shlex
import sys

import pytest

from interrupting import PIECES, VOICE, calls, hashes, started, stop_and_resume, write_round
from readback.audit.audit import audit
from readback.files import write_atomically
from readback.workflow.targets import Target
from support import run_command


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    """Two rounds of the same requests, run at once on one store."""
    home = write_round(tmp_path_factory.mktemp("unbroken"))
    (home / "twin.yaml").write_text("extends: r.yaml")
    for run in [started(home, "r.yaml"), started(home, "twin.yaml")]:
        said = run.communicate()[1]
        assert run.returncode == 0, said
    return home


def test_two_runs_at_once_are_both_sound_and_equal(unbroken):
    assert hashes(unbroken, "twin") == hashes(unbroken)
    assert not any(audit(unbroken / "results" / each).findings for each in ("r", "twin"))


def test_a_stopped_run_resumes_and_redoes_only_the_request_in_flight(unbroken, tmp_path):
    moments = ["call", "call", "transcribe"]
    assert stop_and_resume(write_round(tmp_path), moments, seed=1) == len(moments)
    assert hashes(tmp_path) == hashes(unbroken)
    assert PIECES <= calls(tmp_path).total() <= PIECES + moments.count("call")


def test_a_full_disk_says_so_and_resumes_from_a_store_that_was_damaged_meanwhile(
    unbroken, tmp_path
):
    if run_command(["sh", "-c", "unshare -rm mount -t tmpfs disk /mnt"]).returncode:
        pytest.skip("needs `unshare` and user namespaces, to mount a small disk")
    # The disk fills up as the fifth request is made.
    fill = 'if len(open("calls").readlines()) == 5: os.system("cat /dev/zero >disk/x")'
    voice = "import os" + VOICE.replace("time.sleep(0.15)", fill)
    (write_round(tmp_path) / "voice.py").write_text(voice)
    run = f"{shlex.quote(sys.executable)} -m readback run r.yaml --out disk/results"
    script = f"""
        mkdir disk && mount -t tmpfs -o size=8m disk disk
        {run} 2>first; echo $?
        rm disk/x
        truncate -s 100 $(ls disk/results/.store/audio/*/*.wav | head -1)
        {run} >/dev/null; echo $?
        cp -r disk/results results
    """
    done = run_command(["unshare", "-rm", "sh", "-c", script], cwd=tmp_path)
    assert done.stdout.split() == ["2", "0"], done.stderr
    assert "readback: the disk is full" in (said := (tmp_path / "first").read_text())
    assert "Traceback" not in said
    assert hashes(tmp_path) == hashes(unbroken)
    assert calls(tmp_path).total() == PIECES + 2  # the one in flight, and the damaged one


@pytest.mark.parametrize("missing", ["joined", "plan"])
def test_work_is_kept_only_while_it_stands_without_the_store(tmp_path, missing):
    target = Target(write_round(tmp_path) / "r.yaml", tmp_path / "results")
    work = target.work
    files = {"joined": work.joined, "plan": work.built.plan, "trained": work.trained("a")}
    for file in (*files.values(), work.run_name):
        write_atomically(file, b"")
    assert target.pending(runs_here=True) and files["trained"].exists()
    files[missing].unlink()
    assert target.pending(runs_here=True) and not files["trained"].exists()
    assert work.run_name.exists()
