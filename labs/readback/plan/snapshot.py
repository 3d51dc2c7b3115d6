"""The code that made a round, which is sealed with it."""

import glob
import re
from collections.abc import Iterable
from pathlib import Path

from readback.config.round import Round
from readback.config.settings import ModelSettings
from readback.plan.imports import imported_files, name_of
from readback.score.rules import RULES
from readback.shipped import HOME, NOTEBOOK, PACKAGE, SNAKEFILE, environment_file

_STARTED = ("readback.workflow.__main__", "readback.worker.serve")
_TEMPLATES = PACKAGE / "report" / "report.html"


def snapshot_files(round_: Round, models: Iterable[ModelSettings]) -> dict[str, Path]:
    """By their names in the snapshot. A file that nothing leads to is a stray, and is left out."""
    workflow = [*_named_from(SNAKEFILE, (HOME / "workflow" / "rules").glob("*.smk")), NOTEBOOK]
    own = _analysis_files(round_.analysis, "{stem}_*.py")
    modules = [*_STARTED, *(each for rules in RULES.values() for each in rules.modules())]
    for model in models:
        modules += model.modules()
        workflow += [environment_file(model.environment)] if model.environment else []
    for file in (*workflow, *own):
        modules += re.findall(r"readback(?:\.\w+)+", file.read_text("utf-8", "replace"))
    pages = (path for path in _TEMPLATES.parent.iterdir() if path.suffix != ".py")
    files = (
        imported_files(modules)
        | {name_of(path): path for path in _named_from(_TEMPLATES, filter(Path.is_file, pages))}
        | {path.relative_to(HOME).as_posix(): path for path in workflow}
        | {f"workflow/rounds/{path.name}": path for path in own}
    )
    return dict(sorted(files.items()))


def analysis_inputs(round_: Round) -> dict[str, Path]:
    """Every script that it leads to. One of another name could hold a key, and is not sealed."""
    return {path.name: path for path in sorted(_analysis_files(round_.analysis, "*.py"))}


def _analysis_files(rules: Path | None, pattern: str) -> list[Path]:
    if not rules:
        return []
    helpers = list(rules.parent.glob(pattern.format(stem=glob.escape(rules.stem))))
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
