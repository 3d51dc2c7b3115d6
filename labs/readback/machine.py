"""What a timing was measured on."""

import platform
import re
import resource
import sys
from pathlib import Path

from readback.errors import InputError


def hardware(device: str) -> str:
    if device == "cuda":
        import torch

        if not torch.cuda.is_available():
            raise InputError("`device: cuda` needs a GPU and a CUDA build of torch; none was found")
        return torch.cuda.get_device_name()
    description = Path("/proc/cpuinfo")
    named = description.exists() and re.search(r"model name\s*: (.+)", description.read_text())
    return named[1] if named else platform.machine()


def peak_memory_mb(device: str) -> int:
    """The process's high-water mark so far, on the device that the model runs on."""
    if device == "cuda":
        import torch

        return torch.cuda.max_memory_allocated() // 2**20
    units_per_mb = 2**20 if sys.platform == "darwin" else 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // units_per_mb
