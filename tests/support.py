"""What several test files share."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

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


def run_module(module, *arguments, **options):
    command = [sys.executable, "-m", module, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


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
