"""The code that made a round: its snapshot, and the part that each model depends on."""

import ast
import glob
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from readback.config.round import Round
from readback.config.settings import ModelSettings
from readback.score.rules import RULES
from readback.shipped import HOME, NOTEBOOK, PACKAGE, SNAKEFILE, environment_file

_STARTED = ("readback.workflow.__main__", "readback.worker.serve")
_TEMPLATES = PACKAGE / "report" / "report.html"
# They say things, fetch or keep files, or judge results, and no model's answer passes through them.
_BYSTANDERS = re.compile(
    r"readback/(score/|report/|config/(document|load|round)|store/(claims|content|manifest|folder)"
    r"|texts/formats|plan/texts|worker/environments"
    r"|(download_progress|errors|hub|inputs|progress|shipped|startup)\.py)"
)


def snapshot_files(round_: Round, models: Iterable[ModelSettings]) -> dict[str, Path]:
    """By their names in the snapshot. A file that nothing leads to is a stray, and is left out."""
    workflow = [*_named_from(SNAKEFILE, (HOME / "workflow" / "rules").glob("*.smk")), NOTEBOOK]
    own = _analysis_files(round_.analysis) if round_.analysis else []
    modules = [*_STARTED, *(each for rules in RULES.values() for each in rules.modules())]
    for model in models:
        modules += model.modules()
        workflow += [environment_file(model.environment)] if model.environment else []
    for file in (*workflow, *own):
        modules += re.findall(r"readback(?:\.\w+)+", file.read_text("utf-8", "replace"))
    pages = (path for path in _TEMPLATES.parent.iterdir() if path.suffix != ".py")
    files = (
        _imported(modules)
        | {_name(path): path for path in _named_from(_TEMPLATES, filter(Path.is_file, pages))}
        | {path.relative_to(HOME).as_posix(): path for path in workflow}
        | {f"workflow/rounds/{path.name}": path for path in own}
    )
    return dict(sorted(files.items()))


def deciding_files(*modules: str) -> dict[str, Path]:
    """These modules and those that they import at any depth, if they can change a result."""
    return dict(sorted(_imported(modules, _BYSTANDERS).items()))


def _imported(modules: Iterable[str], but: re.Pattern[str] | None = None) -> dict[str, Path]:
    files: dict[str, Path] = {}
    waiting = list(modules)
    while waiting:
        stem = PACKAGE.parent.joinpath(*(module := waiting.pop()).split("."))
        path = stem / "__init__.py" if stem.is_dir() else stem.with_suffix(".py")
        if not path.is_relative_to(PACKAGE) or _name(path) in files or not path.exists():
            continue
        if not (but and but.match(_name(path))):
            files[_name(path)] = path
            # A package's own file runs first, but imports only what is asked of it by name.
            waiting += [] if stem.is_dir() else _imports(path.read_bytes())
            waiting += [module.rpartition(".")[0]] * (not but)
    return files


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


def _analysis_files(rules: Path) -> list[Path]:
    helpers = list(rules.parent.glob(f"{glob.escape(rules.stem)}_*.py"))
    starts = filter(Path.exists, (rules, rules.with_suffix(".py")))
    return [path for start in starts for path in _named_from(start, helpers)]


def _named_from(first: Path, candidates: Iterable[Path]) -> list[Path]:
    """A file, and the candidates that it names, or that those name in turn."""
    found, left = [first], set(candidates) - {first}
    for file in found:
        words = set(re.findall(r"[\w.-]+", file.read_text("utf-8", "replace")))
        found += [
            each for each in left if each.name.removesuffix(".py") in words or each.name in words
        ]
        left -= set(found)
    return found


def _name(path: Path) -> str:
    return path.relative_to(PACKAGE.parent).as_posix()
