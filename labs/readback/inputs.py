"""Users' files as text, and as JSON lines."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from readback.errors import InputError

STANDARD_INPUT = Path("-")


def read_text(path: Path) -> str:
    """UTF-8 without its BOM; line ends stay as they are."""
    try:
        content = sys.stdin.buffer.read() if path == STANDARD_INPUT else path.read_bytes()
        return content.decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}:{line}: not UTF-8; save the file as UTF-8") from error


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank. `str.splitlines` would also cut at U+2028 inside a text."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    return ((number, line) for number, line in enumerate(lines, 1) if line.strip())


def column_name(written: str) -> str:
    return written.strip().lower()


def json_lines(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each line's number and object, with keys in lower case and numbers as they were written."""
    for number, line in numbered_lines(read_text(path)):
        try:
            row = json.loads(line, parse_int=str, parse_float=str)
        except json.JSONDecodeError as error:
            raise InputError(
                f"{path}:{number}: not JSON ({error.msg} at column {error.colno}); "
                "write one object on each line"
            ) from error
        if not isinstance(row, dict):
            raise InputError(f"{path}:{number}: write one JSON object on each line")
        yield number, {column_name(key): value for key, value in row.items()}
