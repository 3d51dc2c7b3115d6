"""Freeing what no round uses: neither a sealed one, nor one that is still to be resumed."""

import fcntl
import json
import shutil
from functools import cache
from pathlib import Path
from typing import NamedTuple

from readback.errors import InputError
from readback.store.claims import claims_on, locked
from readback.store.content import Store
from readback.store.folder import RoundFolder
from readback.workflow.work import Work


class Pruned(NamedTuple):
    freed: int  # bytes
    kept: int


def prune(results: Path, *, dry_run: bool = False) -> Pruned:
    store = Store.of(results)
    if not store.root.is_dir():
        raise InputError(f"{store.root}: no store here; name the results folder")
    try:
        lock = locked(store.root, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError as error:
        raise InputError(f"{store.root}: a round is using it; wait until that has ended") from error
    with lock:
        runs_in, used, unused = cache(_runs_in), set[str](), []
        for claim in claims_on(store.root):
            if claim.run in runs_in(claim.results) | runs_in(results):
                used.update(claim.names)
            else:
                unused.append(claim.file)
        contents = store.contents()
        unused += [path for name, path in contents.items() if name not in used]
        kept = sum(_size(path) for name, path in contents.items() if name in used)
        pruned = Pruned(sum(map(_size, unused)), kept)
        for path in () if dry_run else unused:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    return pruned


def _runs_in(results: Path) -> set[str]:
    def found(path: Path) -> list[Path]:
        return list(results.glob(str(path)))

    runs = {file.read_text() for file in found(Work(Path(), "*", "").run_name)}
    for file in found(RoundFolder(Path("*")).plan):
        try:
            runs.add(json.loads(file.read_bytes())["run"])
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{file}: damaged, so what it uses is unknown; move it") from error
    return runs


def _size(path: Path) -> int:
    return sum(each.stat().st_size for each in (path, *path.rglob("*")) if each.is_file())
