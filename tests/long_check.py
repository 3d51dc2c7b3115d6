"""Checks that take too long for every run of the tests: `make long-check`."""

import os
import random

import pytest

from interrupting import PIECES, calls, hashes, stop_and_resume, write_round
from support import ROOT, readback, run_command, run_module, succeeded

STAGES = "readback.workflow.engine freeze plan generate join transcribe score tables report seal"


def test_twenty_stops(tmp_path):
    print("Seed", seed := random.getrandbits(32))
    unbroken, stopped = (write_round(tmp_path / name, "talker") for name in ("unbroken", "stopped"))
    succeeded(readback("run", "r.yaml", cwd=unbroken))
    moments = STAGES.split()
    moments[3:6] = ["call"] * 4 + ["talker"] * 3 + ["join"] * 2 + ["transcribe"] * 3
    moments += ["finish"]
    assert stop_and_resume(stopped, moments, seed) == 20
    assert hashes(stopped) == hashes(unbroken)
    assert PIECES <= calls(stopped).total() <= PIECES + 4 + 3
    print(f"{calls(stopped).total()} calls for {PIECES} requests")


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    succeeded(run_module("venv", folder := tmp_path_factory.mktemp("env")))
    return folder / "bin"


@pytest.mark.parametrize("source", ["git", "wheel"])
def test_the_quickstart_once_installed(environment, source, tmp_path):
    pip = [environment / "pip", "install", "--quiet", "--constraint", ROOT / "constraints.txt"]
    if source == "git":
        succeeded(run_command([*pip, f"git+{ROOT.as_uri()}"]))
    else:
        succeeded(run_module("hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT))
        succeeded(run_command([environment / "pip", "uninstall", "--yes", "readback"]))
        succeeded(run_command([*pip, *tmp_path.glob("*.whl")]))
    clean = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    run = run_command([environment / "readback", "run", "quickstart"], cwd=tmp_path, env=clean)
    print(succeeded(run).stdout)
    assert "site-packages" in (tmp_path / "results" / "quickstart" / "plan.json").read_text()
