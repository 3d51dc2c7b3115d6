"""Users' files as text, and as JSON lines."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import webencodings

from readback.errors import InputError

STANDARD_INPUT = Path("-")
LARGEST_FILE_MB = 128

# `str.splitlines` would also cut at U+2028 inside a text, and would hold every line at once.
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def read_text(path: Path, largest_mb: int = LARGEST_FILE_MB) -> str:
    """UTF-8, or the UTF-16 that a BOM announces. Line ends stay as they are."""
    try:
        with nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else path.open("rb") as file:
            content = file.read(largest_mb * 2**20 + 1)
        if len(content) > largest_mb * 2**20:
            raise InputError(
                f"{path}: larger than {largest_mb} MB, the most that is read; split it"
            )
        return webencodings.decode(content, "utf-8", errors="strict")[0]
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}:{line}: not UTF-8; save the file as UTF-8") from error


def lines_of(text: str) -> Iterator[str]:
    """Each with its line end."""
    return (match[0] for match in _LINE.finditer(text))


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank."""
    lines = enumerate(lines_of(text), 1)
    return ((number, line.rstrip("\r\n")) for number, line in lines if line.strip())


def column_name(written: str) -> str:
    return re.sub(r"[\s-]+", "_", written.strip().lower())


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
        except RecursionError:
            row = None
        if not isinstance(row, dict):
            raise InputError(f"{path}:{number}: write one JSON object on each line")
        yield number, {column_name(key): value for key, value in row.items()}
