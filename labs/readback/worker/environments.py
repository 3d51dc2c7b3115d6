"""Environments for adapters whose packages conflict with Readback's or with each other's."""

import subprocess
import sys
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path
from ruamel.yaml import YAML

from readback.errors import InputError
from readback.files import digest
from readback.progress import say
from readback.shipped import environment_file


def python_of(name: str) -> Path | None:
    """The environment's interpreter, once it has been made whole."""
    folder = _folder(name)
    return folder / "bin" / "python" if (folder / "complete").exists() else None


def make(name: str) -> Path:
    """A venv from the pip section of the file that conda users get."""
    folder = _folder(name)
    python = folder / "bin" / "python"
    with FileLock(f"{folder}.lock"):
        if not python_of(name):
            say(f"installing {name} into {folder}")
            _run(sys.executable, "-m", "venv", "--clear", folder)
            _run(python, "-m", "pip", "install", "--quiet", *_packages(name))
            (folder / "complete").touch()
    return python


def _packages(name: str) -> list[str]:
    return list(YAML().load(environment_file(name))["dependencies"][-1]["pip"])


def _folder(name: str) -> Path:
    """Named by its pins, so that it never lags behind them."""
    return user_cache_path("readback") / "envs" / f"{name}-{digest(_packages(name))[:8]}"


def _run(*command: str | Path) -> None:
    if subprocess.run(command, stdout=sys.stderr, check=False).returncode:
        raise InputError(
            f"`python -m {command[2]}` failed, as it says above; the same command tries again"
        )
