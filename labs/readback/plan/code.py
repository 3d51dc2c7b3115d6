"""The code that made a round: its snapshot, and the part that each model depends on."""

import ast
import glob
from pathlib import Path

from readback.config.round import Round
from readback.shipped import ENVIRONMENTS, HOME, NOTEBOOK, PACKAGE


def snapshot_files(round_: Round) -> dict[str, Path]:
    """By their names in the snapshot."""
    package = (
        path
        for pattern in ("*.py", "*.html", "*.css", "*.js")
        for path in PACKAGE.rglob(pattern)
        if not _is_home(path)
    )
    workflow = [
        HOME / "Snakefile",
        NOTEBOOK,
        *(HOME / "workflow" / "rules").glob("*.smk"),
        *ENVIRONMENTS.glob("*.yaml"),
    ]
    files = {_name(path): path for path in package} | {
        path.relative_to(HOME).as_posix(): path for path in workflow
    }
    if round_.analysis:
        helpers = round_.analysis.parent.glob(f"{glob.escape(round_.analysis.stem)}_*.py")
        own = (round_.analysis, round_.analysis.with_suffix(".py"), *helpers)
        files |= {f"workflow/rounds/{path.name}": path for path in own if path.exists()}
    return dict(sorted(files.items()))


def imported_files(*modules: str) -> dict[str, Path]:
    """These modules' files, and those of every Readback module that they import at any depth."""
    files: dict[str, Path] = {}
    waiting = list(modules)
    while waiting:
        path = PACKAGE.parent.joinpath(*waiting.pop().split(".")).with_suffix(".py")
        if not path.is_relative_to(PACKAGE) or not path.exists() or _name(path) in files:
            continue
        files[_name(path)] = path
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                waiting += [
                    str(node.module),
                    *(f"{node.module}.{each.name}" for each in node.names),
                ]
            elif isinstance(node, ast.Import):
                waiting += [each.name for each in node.names]
    return dict(sorted(files.items()))


def _name(path: Path) -> str:
    return path.relative_to(PACKAGE.parent).as_posix()


def _is_home(path: Path) -> bool:
    return path.is_relative_to(PACKAGE / "home")
