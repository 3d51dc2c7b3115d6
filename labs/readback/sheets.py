"""CSV and TSV files, as spreadsheets and people save them."""

import csv
import io
from collections.abc import Iterator, Sequence
from pathlib import Path

from readback.errors import InputError
from readback.inputs import column_name, read_text

_HEADER_WITHIN_LINES = 20


def sheet_rows(
    path: Path, columns: Sequence[str], *, needed: str, longest_cell: int
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line and cells. The header is the first row that names the `needed` column."""
    lines = io.StringIO(read_text(path), newline="").readlines()
    csv.field_size_limit(longest_cell)
    above, delimiter, header = _find_header(path, lines, columns, needed)
    reader = csv.reader(lines[above:], delimiter=delimiter, skipinitialspace=True, strict=True)
    number = above + 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells[len(header) :]):
                raise InputError(
                    f"{path}:{number}: more cells than the header has; "
                    f"put a text with {delimiter!r} in double quotes"
                )
            if (
                any(map(str.strip, cells))
                and list(map(column_name, cells[: len(header)])) != header
            ):
                yield number, dict(zip(header, cells, strict=False))
            number = above + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{path}:{number}: {error}; quote the whole cell and double each quote inside it"
        ) from error


def _find_header(
    path: Path, lines: list[str], columns: Sequence[str], needed: str
) -> tuple[int, str, list[str]]:
    """Lines up to and with the header, its delimiter, and its names. Titles may stand above it."""
    for number, line in enumerate(lines[:_HEADER_WITHIN_LINES], 1):
        for delimiter in "\t,;|" if path.suffix.lower() == ".tsv" else ",;\t|":
            header = list(
                map(
                    column_name,
                    next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []),
                )
            )
            if needed in header:
                while not header[-1]:
                    header.pop()
                if twice := [name for name in columns if header.count(name) > 1]:
                    raise InputError(f"{path}:{number}: two columns are named {twice[0]}")
                return number, delimiter, header
    raise InputError(
        f"{path}:1: no header row with a `{needed}` column; the columns are {', '.join(columns)}"
    )
