"""A process that is killed takes its jobs with it, or they would race the run that resumes them."""

import os
import threading
import time
from contextlib import suppress

import psutil

_HOLDER = "READBACK_PARENT"
_SECONDS_BETWEEN_LOOKS = 0.1


def offer() -> None:
    """To the processes that this one starts, at any depth."""
    os.environ[_HOLDER] = str(os.getpid())


def hold() -> None:
    if pid := os.environ.pop(_HOLDER, None):
        threading.Thread(target=_end_after, args=[int(pid)], daemon=True).start()


def _end_after(pid: int) -> None:
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        while parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            child.kill()
    os._exit(1)
