"""Checks that take too long for every run of the tests: `make long-check`."""

import os
import random

import pytest

from interrupting import PIECES, calls, hashes, stop_and_resume, write_round
from readback.plan.check import freeze_round
from readback.plan.plan import Plan
from scripted import RATE, WORD_SECONDS, Reading, scripted_round
from support import (
    ROOT,
    json_lines,
    readback,
    run_command,
    run_module,
    succeeded,
    table,
    write_json_lines,
)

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


def test_a_hundred_thousand_texts_are_planned(tmp_path):
    sentences = [row["text"] for row in json_lines(ROOT / "data/texts/heldout-sentences.jsonl")]
    rows = [{"text": f"{sentences[n % 200]} {sentences[n // 500]} {n}."} for n in range(100_000)]
    write_json_lines(tmp_path / "t.jsonl", rows)
    (tmp_path / "r.yaml").write_text("texts: t.jsonl\nsystems: piper")
    plan = Plan.make(freeze_round(tmp_path / "r.yaml", tmp_path), "run")
    assert len(list(plan.outputs())) == 100_000


def test_a_skip_is_found_in_a_recording_of_three_hours(tmp_path):
    rng = random.Random(0)
    paragraphs = json_lines(ROOT / "data/texts/long.jsonl")
    vocabulary = [word for row in paragraphs for word in row["text"].split() if word.isalpha()]
    words = rng.choices(vocabulary, k=int(3 * 3600 / WORD_SECONDS) + 20)
    said = words[:30_000] + words[30_020:]
    misheard = [word[:-1] + "s" if rng.random() < 0.05 else word for word in said]
    reading = Reading(" ".join(said), " ".join(misheard))
    folder = scripted_round(tmp_path, {"a": " ".join(words)}, {"mine": {"a": reading}})
    assert table(folder, "outputs")["samples"].item() == 3 * 3600 * RATE
    (skip,) = table(folder, "incidents").query("standing == 'confirmed'").itertuples()
    assert (skip.kind, skip.start_seconds) == ("skipped", pytest.approx(7500, abs=1))
