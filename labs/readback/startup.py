"""What makes each of a round's many processes quicker, with no change to any result."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 50_000
_MIB = 2**20
# Whisper asks for 70 MB a layer and gives it back, and the kernel then clears it page by page.
_MALLOC = {"hugetlb": 1, "arena_max": 1, "mmap_threshold": 128 * _MIB, "trim_threshold": 256 * _MIB}


@contextmanager
def rare_collections() -> Iterator[None]:
    """Imports make many objects and no garbage, and searching them is a quarter of their time."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(*usual)


def worker_environment() -> dict[str, str]:
    """In which glibc keeps freed memory, in huge pages. A user's own tunables come last and win."""
    ours = [f"glibc.malloc.{name}={value}" for name, value in _MALLOC.items()]
    tunables = filter(None, [*ours, os.environ.get("GLIBC_TUNABLES")])
    return os.environ | {"GLIBC_TUNABLES": ":".join(tunables)}
