"""Which interpreter runs a model, and on what hardware and libraries."""

import json
import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

from readback.config.settings import ModelSettings
from readback.errors import InputError
from readback.machine import Described, describe
from readback.shipped import PACKAGE
from readback.worker.environments import python_of

UNDER_CONDA = "READBACK_UNDER_CONDA"  # the Snakefile sets it under `--sdm conda`

# Lends this package alone to another interpreter; PYTHONPATH would lend its neighbours too.
_BOOTSTRAP = """
import importlib, importlib.util, sys
spec = importlib.util.spec_from_file_location("readback", sys.argv.pop(1))
sys.modules["readback"] = importlib.util.module_from_spec(spec)
sys.path[:] = filter(None, sys.path)
importlib.import_module(sys.argv.pop(1)).main()
"""


class Runtime(NamedTuple):
    hardware: str
    libraries: str


def command(python: Path, module: str, *arguments: str) -> list[str]:
    return [str(python), "-c", _BOOTSTRAP, str(PACKAGE / "__init__.py"), module, *arguments]


def waits_for_conda(model: ModelSettings) -> bool:
    """Whether its interpreter exists only inside its own rule."""
    return bool(model.environment and not model.python and os.environ.get(UNDER_CONDA))


def interpreter(model: ModelSettings) -> Path:
    if model.python or not model.environment:
        return model.python or Path(sys.executable)
    if waits_for_conda(model):
        return Path(os.environ["CONDA_PREFIX"], "bin", "python")
    if python := python_of(model.environment):
        return python
    raise InputError(f"{model.name} needs its environment (run `readback env {model.environment}`)")


def runtime_of(model: ModelSettings) -> Runtime:
    libraries = libraries_of(model)
    if not (hardware := _ask(interpreter(model), model.device, *model.libraries)[0]):
        raise InputError(_needs_a_gpu(model))
    return Runtime(hardware, libraries)


def libraries_of(model: ModelSettings) -> str:
    """It needs no GPU, so a cluster's login node can plan for one."""
    python = interpreter(model)
    versions = _ask(python, "cpu", *model.libraries)[1]
    if absent := [name for name, version in versions.items() if not version]:
        raise InputError(f"{model.name} needs {', '.join(absent)}, which {python} does not have")
    return ", ".join(f"{name} {version}" for name, version in versions.items())


def missing_for(model: ModelSettings, *, runs_here: bool = True) -> list[str]:
    if waits_for_conda(model):
        return []
    try:
        (runtime_of if runs_here else libraries_of)(model)
    except InputError as error:
        needs = [str(error)]
        # With no environment to ask, the driver's own tool is the sign of a GPU.
        has_no_gpu = runs_here and model.device == "cuda" and not shutil.which("nvidia-smi")
        if has_no_gpu and _needs_a_gpu(model) not in needs:
            needs.append(_needs_a_gpu(model))
        return needs
    return []


def _needs_a_gpu(model: ModelSettings) -> str:
    return f"{model.name} needs a CUDA GPU that torch can use (or `device: cpu`)"


@cache
def _ask(python: Path, device: str, *libraries: str) -> Described:
    if (python, device) == (Path(sys.executable), "cpu"):
        return describe(device, *libraries)
    asked = subprocess.run(
        command(python, "readback.machine", device, *libraries),
        capture_output=True,
        text=True,
        check=False,
    )
    if asked.returncode or not asked.stdout:
        raise InputError(
            f"{python} is not a working Python of 3.10 or newer: {asked.stderr[-200:]}"
        )
    return json.loads(asked.stdout.splitlines()[-1])
