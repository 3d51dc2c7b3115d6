"""Snakemake counts GPUs, but does not say which is free, so each job claims its own."""

import os
import platform
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from readback.files import digest

_VISIBLE = "CUDA_VISIBLE_DEVICES"
_RETRY_SECONDS = 1


def visible_gpus() -> list[str]:
    if _VISIBLE in os.environ:
        return os.environ[_VISIBLE].replace(",", " ").split()
    if not shutil.which("nvidia-smi"):
        return []
    # Its numbers need not be CUDA's, but its UUIDs are.
    command = ["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"]
    listed = subprocess.run(command, capture_output=True, text=True, check=False)
    return [] if listed.returncode else listed.stdout.split()


@contextmanager
def own_gpu() -> Iterator[None]:
    """Workers that start within see one GPU, which no other job on this machine has."""
    gpus = visible_gpus()
    if len(gpus) < 2:  # Snakemake's count, or a cluster's scheduler, has settled it
        yield
        return
    lock, os.environ[_VISIBLE] = _claim(gpus)
    try:
        yield
    finally:
        lock.release()


def _claim(gpus: list[str]) -> tuple[FileLock, str]:
    folder = user_cache_path("readback", ensure_exists=True)
    while True:
        for gpu in gpus:
            lock = FileLock(folder / f"gpu-{digest([platform.node(), gpu])[:16]}.lock")
            try:
                lock.acquire(blocking=False)
            except Timeout:
                continue
            return lock, gpu
        time.sleep(_RETRY_SECONDS)
