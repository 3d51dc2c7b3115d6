"""Which of Readback's files a module leads to."""

import ast
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from readback.shipped import PACKAGE

# They say things, fetch or keep files, or judge results, and no model's answer passes through them.
_BYSTANDERS = re.compile(
    r"readback/(score/|report/|config/(document|load|round)|store/(claims|content|manifest|folder)"
    r"|texts/formats|plan/texts|worker/environments"
    r"|(download_progress|errors|hub|inputs|progress|shipped|startup)\.py)"
)


def deciding_files(*modules: str) -> dict[str, Path]:
    """Those of `imported_files` that can change a result."""
    return imported_files(modules, but=_BYSTANDERS)


def imported_files(modules: Iterable[str], but: re.Pattern[str] | None = None) -> dict[str, Path]:
    """These modules and those that they import at any depth, by their names in a snapshot."""
    files: dict[str, Path] = {}
    waiting = list(modules)
    while waiting:
        stem = PACKAGE.parent.joinpath(*(module := waiting.pop()).split("."))
        path = stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py")
        if not path.is_relative_to(PACKAGE) or name_of(path) in files or not path.exists():
            continue
        if not (but and but.match(name_of(path))):
            files[name_of(path)] = path
            waiting.append(module.rpartition(".")[0])
            # A package's own file imports only what is asked of it by name.
            waiting += [] if stem.is_dir() else _imports(path.read_bytes())
    return dict(sorted(files.items()))


def name_of(path: Path) -> str:
    return path.relative_to(PACKAGE.parent).as_posix()


@cache
def _imports(source: bytes) -> list[str]:
    return [name for name in _named_in(ast.parse(source)) if name.startswith("readback")]


def _named_in(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.ImportFrom):
        yield from (str(node.module), *(f"{node.module}.{each.name}" for each in node.names))
    elif isinstance(node, ast.Import):
        yield from (each.name for each in node.names)
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):  # most of the tree, and it holds no import
            yield from _named_in(child)
