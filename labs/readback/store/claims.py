"""Which run uses what in a store, so that the rest can be freed."""

import fcntl
import json
import os
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple

_FOLDER = "claims"


class Claim:
    """One job's list. A name is added before its file is written, so a killed job loses none."""

    def __init__(self, store: Path, results: Path, run: str) -> None:
        self._store, results = store, results.resolve()
        self._lock = locked(store, fcntl.LOCK_SH)
        self._file = store / _FOLDER / f"{run}-{uuid.uuid4().hex}"
        # A store inside its results folder moves with it.
        is_inside = store.is_relative_to(results)
        self._add(json.dumps(os.path.relpath(results, store) if is_inside else str(results)))

    def add(self, path: Path) -> None:
        self._add(path.relative_to(self._store).as_posix())

    def _add(self, line: str) -> None:
        with self._file.open("a") as file:
            file.write(line + "\n")


class Claimed(NamedTuple):
    file: Path
    results: Path
    run: str
    names: list[str]  # within the store


def claims_on(store: Path) -> Iterator[Claimed]:
    for file in (store / _FOLDER).glob("*-*"):
        *lines, _unfinished = file.read_text(errors="replace").split("\n")
        try:
            results = store / json.loads(lines[0])
        except (IndexError, ValueError):  # its job was killed at once, or the disk was full
            results = store.parent
        yield Claimed(file, results, file.name.partition("-")[0], lines[1:])


def locked(store: Path, how: int) -> IO[str]:
    """Held until it is closed, or its process ends."""
    (store / _FOLDER).mkdir(parents=True, exist_ok=True)
    lock = (store / _FOLDER / "lock").open("a+")
    fcntl.flock(lock, how)
    return lock
