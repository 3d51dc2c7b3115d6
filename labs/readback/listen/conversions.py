"""Models that were converted for a faster engine, kept in the user's cache."""

import tempfile
from collections.abc import Callable, Iterable
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from readback.files import digest
from readback.progress import say


def converted(
    name: str, made_from: list[str], libraries: Iterable[str], convert: Callable[[Path], None]
) -> Path:
    """The folder that `convert` fills, the first time that it is asked for."""
    cache = user_cache_path("readback", ensure_exists=True)
    folder = cache / f"{name}-{digest([*made_from, *map(version, libraries)])[:16]}"
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            say(f"convert {name}, once")
            with tempfile.TemporaryDirectory(dir=cache) as scratch:
                (built := Path(scratch, name)).mkdir()
                convert(built)
                built.rename(folder)
    return folder
