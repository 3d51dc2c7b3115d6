"""What several test files share."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import torch

from readback.audit.audit import audit
from readback.config.document import Node
from readback.config.recipe import read_recipe
from readback.plan.check import freeze_round
from readback.plan.plan import Plan
from readback.shard import WHOLE
from readback.speak.generate import generate
from readback.store.content import Store
from readback.store.folder import RoundFolder
from readback.train.train import train
from readback.worker.environments import python_of
from readback.workflow.job import Job
from readback.workflow.stages import STAGES
from readback.workflow.work import Work

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared" / "data"


def json_lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def write_json_lines(path, rows):
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), "utf-8")
    return path


def cases(*families):
    """Model-labelled inputs, each standing for a kind of fault seen in similar tools."""
    rows = json_lines(Path(__file__).with_name("cases.jsonl"))
    return [pytest.param(row, id=row["id"]) for row in rows if row["family"] in families]


def shared(name):
    if not (SHARED / name).exists():
        pytest.skip(f"needs other people's data, kept outside the project in ../shared/data/{name}")
    return SHARED / name


def environment(name):
    """An adapter's own interpreter."""
    if not (python := python_of(name)):
        pytest.skip(f"needs an adapter's environment: run `readback env {name}`")
    return python


def run_round(home, content, **options):
    """Run a round with the id `r` and no notebook, and return its folder."""
    (home / "r.yaml").write_text(content + "\nnotebook: false", "utf-8")
    succeeded(readback("run", "r.yaml", cwd=home, **options))
    return RoundFolder(home / "results" / "r")


def staged_round(home, content):
    """As `run_round`, but in this process, for tests of a model and not of the workflow."""
    (home / "r.yaml").write_text(content + "\nnotebook: false", "utf-8")
    return staged(home / "r.yaml", home / "results")


def staged(file, results):
    round_ = freeze_round(file, results).round
    work = Work(results, round_.id, "0")
    subjects = {
        "freeze": [str(file)],
        "calibrate": round_.calibrated(),
        "plan": [""],
        "generate": [each.system.name for each in round_.systems],
        "join": [""],
        "transcribe": {asr.name for listed in round_.asrs.values() for asr in listed},
        "measure": [each.name for each in round_.measures],
    } | {stage: [""] for stage in ("score", "tables", "report", "seal")}
    for stage, listed in subjects.items():
        for subject in listed:
            STAGES[stage](Job(work, subject, 1, WHOLE))
    assert audit(work.sealed.root).findings == []
    return work.sealed


def copied(folder, into):
    return RoundFolder(shutil.copytree(folder.root, into / "copy"))


def generated(home, content, run="one"):
    """The requests of a round's first system, with no workflow around them."""
    (home / "r.yaml").write_text(content + "\nasrs: whisper-tiny", "utf-8")
    plan = Plan.make(freeze_round(home / "r.yaml", home), run)
    return generate(plan, plan.round.systems[0].system.name, Store.of(home), 2)


def trained(recipe, out):
    return train(read_recipe(Node.load(recipe)), out)


def resumed(recipe, out, monkeypatch):
    """The weights of a training that was interrupted at its third step, and each step's device."""
    step, devices = torch.optim.AdamW.step, []

    def step_until_interrupted(optimiser):
        step(optimiser)
        devices.append(optimiser.param_groups[0]["params"][0].device.type)
        if len(devices) == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(torch.optim.AdamW, "step", step_until_interrupted)
    with pytest.raises(KeyboardInterrupt):
        trained(recipe, out)
    return trained(recipe, out), devices


def table(folder, name):
    return pd.read_parquet(folder.table(name))


def run_command(command, **options):
    command = list(map(str, command))
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def run_module(module, *arguments, **options):
    return run_command([sys.executable, "-m", module, *arguments], **options)


def readback(*arguments, **options):
    return run_module("readback", *arguments, **options)


def succeeded(process):
    assert process.returncode == 0, process.stdout + process.stderr
    return process


def refused(process):
    """The one line with which a command turned bad input away."""
    assert process.returncode == 2, process.stdout + process.stderr
    assert "Traceback" not in process.stderr
    return process.stderr.splitlines()[-1]
