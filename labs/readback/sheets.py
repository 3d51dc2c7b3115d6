"""CSV and TSV files, as spreadsheets and people save them."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from readback.errors import InputError
from readback.inputs import column_name, lines_of, read_text

_HEADER_WITHIN_LINES = 20
# Between tabs: a cell that opens with a quote, and one that also closes as a spreadsheet's would.
_OPENING_QUOTE = re.compile(r'"(?<![^\t\r\n]")')
_QUOTED_CELL = re.compile(_OPENING_QUOTE.pattern + r'(?:[^"\t]|"")*+"(?![^\t\r\n])')


def sheet_rows(
    path: Path, columns: Sequence[str], *, needed: str, longest_cell: int
) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line and cells. The header is the first row that names the `needed` column."""
    text = read_text(path)
    lines = lines_of(text)
    csv.field_size_limit(longest_cell)
    number = 1
    try:
        above, delimiter, header = _find_header(path, lines, columns, needed)
        # Tab-separated corpora quote nothing, and their texts may well open with a quote.
        is_unquoted = delimiter == "\t" and _OPENING_QUOTE.search(_QUOTED_CELL.sub("", text))
        reader = csv.reader(
            lines,
            delimiter=delimiter,
            quoting=csv.QUOTE_NONE if is_unquoted else csv.QUOTE_MINIMAL,
            skipinitialspace=delimiter != "\t",
            strict=True,
        )
        number = above + 1
        for cells in reader:
            if any(cell.strip() for cell in cells[len(header) :]):
                mend = f"put a text with {delimiter!r} in double quotes"
                if delimiter == "\t":
                    mend = "take the tab out of its text"
                raise InputError(f"{path}:{number}: more cells than the header has; {mend}")
            if (
                any(map(str.strip, cells))
                and list(map(column_name, cells[: len(header)])) != header
            ):
                yield number, dict(zip(header, cells, strict=False))
            number = above + reader.line_num + 1
    except csv.Error as error:
        mend = "quote the whole cell and double each quote inside it"
        if "field limit" in str(error):
            mend = "shorten the cell, or close its quote"
        raise InputError(f"{path}:{number}: {error}; {mend}") from error


def _find_header(
    path: Path, lines: Iterator[str], columns: Sequence[str], needed: str
) -> tuple[int, str, list[str]]:
    """Takes the lines up to and with the header; gives their count, its delimiter and its names."""
    for number, line in enumerate(islice(lines, _HEADER_WITHIN_LINES), 1):
        for delimiter in "\t,;|" if path.suffix.lower() == ".tsv" else ",;\t|":
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            if needed in (header := list(map(column_name, cells))):
                while not header[-1]:
                    header.pop()
                if twice := [name for name in columns if header.count(name) > 1]:
                    raise InputError(f"{path}:{number}: two columns are named {twice[0]}")
                return number, delimiter, header
    raise InputError(
        f"{path}:1: no header row with a `{needed}` column; the columns are {', '.join(columns)}"
    )
