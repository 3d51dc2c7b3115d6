"""The rows of a text set's file, each with its line number."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from readback.errors import InputError
from readback.inputs import json_lines, numbered_lines, read_text
from readback.sheets import sheet_rows
from readback.texts.text import LONGEST_TEXT

Rows = Iterator[tuple[int, dict[str, Any]]]

COLUMNS = ("id", "text", "language", "role", "group", "reference_audio", "reference_text")
_SEED_LIST_FIELDS = (
    ("id", "text", "reference_audio"),
    ("id", "reference_text", "reference_audio", "text"),
)


def read_rows(path: Path) -> Rows:
    reader = _READERS.get(path.suffix.lower())
    if reader is None:
        raise InputError(f"{path}: a text set's name ends in one of {', '.join(_READERS)}")
    return reader(path)


def _plain_rows(path: Path) -> Rows:
    return ((number, {"text": line}) for number, line in numbered_lines(read_text(path)))


def _seed_list_rows(path: Path) -> Rows:
    """Seed-TTS-eval's `id|text[|prompt wav]` or `id|prompt text|prompt wav|text[|true wav]`."""
    for number, line in numbered_lines(read_text(path)):
        fields = line.split("|")
        if not 2 <= len(fields) <= 5:
            raise InputError(f"{path}:{number}: write id|text or id|prompt text|prompt wav|text")
        names = _SEED_LIST_FIELDS[len(fields) > 3]
        yield number, dict(zip(names, fields, strict=False))


def _sheet_rows(path: Path) -> Rows:
    return sheet_rows(path, COLUMNS, needed="text", longest_cell=2 * LONGEST_TEXT)


_READERS: dict[str, Callable[[Path], Rows]] = {
    ".jsonl": json_lines,
    ".txt": _plain_rows,
    ".csv": _sheet_rows,
    ".tsv": _sheet_rows,
    ".lst": _seed_list_rows,
}
