"""A command's time, and the most memory that it and its children hold at once."""

import subprocess
import sys
import time
from collections.abc import Container
from contextlib import suppress

import psutil

_SAMPLING_SECONDS = 0.05


def footprint(*command: object, statuses: Container[int] = (0,)) -> str:
    started, peak = time.perf_counter(), 0
    quiet = subprocess.DEVNULL
    process = psutil.Popen(list(map(str, command)), stdout=quiet, stderr=quiet)
    while process.poll() is None:
        with suppress(psutil.Error):  # one of them has just ended
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
        time.sleep(_SAMPLING_SECONDS)
    if process.returncode not in statuses:
        sys.exit(f"exit {process.returncode}: {' '.join(map(str, command))}")
    return f"{time.perf_counter() - started:.1f} s, {peak / 1e9:.2f} GB"
