"""What a model runs on. Only the standard library, since each adapter's interpreter is asked."""

import json
import platform
import re
import resource
import sys
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

Described = tuple[str | None, dict[str, str | None]]


def main() -> None:
    print(json.dumps(describe(*sys.argv[1:])))


def describe(device: str, *libraries: str) -> Described:
    """The device's name and the libraries' versions, each None if it is not there."""
    return _gpu() if device == "cuda" else _cpu(), {name: _version(name) for name in libraries}


def peak_memory_mb(device: str) -> int:
    """The process's high-water mark so far, on the device that the model runs on."""
    if device == "cuda":
        import torch

        return torch.cuda.max_memory_allocated() // 2**20
    units_per_mb = 2**20 if sys.platform == "darwin" else 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // units_per_mb


def _cpu() -> str:
    description = Path("/proc/cpuinfo")
    named = description.exists() and re.search(r"model name\s*: (.+)", description.read_text())
    return named[1] if named else platform.machine()


def _gpu() -> str | None:
    if not _version("torch"):
        return None
    import torch

    return torch.cuda.get_device_name() if torch.cuda.is_available() else None


def _version(library: str) -> str | None:
    try:
        return version(library)
    except PackageNotFoundError:
        return None
