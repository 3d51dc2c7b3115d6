"""Summary tables on disk: Parquet for programs, and CSV for spreadsheets."""

import csv
import io
from typing import TYPE_CHECKING, Any

import pyarrow as pa
from pyarrow import parquet

from readback.files import replacing, write_atomically
from readback.store.folder import RoundFolder
from readback.store.tables import read_table

if TYPE_CHECKING:
    import pandas as pd

Summary = list[dict[str, Any]]

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def to_arrow_table(frame: "pd.DataFrame") -> pa.Table:
    """Rounded to six places, with null for NaN."""
    return pa.Table.from_pandas(frame.round(6), preserve_index=False).replace_schema_metadata()


def write_summary(folder: RoundFolder, name: str, table: pa.Table) -> None:
    with replacing(folder.table(name)) as scratch:
        parquet.write_table(table, scratch)
    write_atomically(folder.table(name, ".csv"), to_csv(table))


def read_summary(folder: RoundFolder, name: str) -> Summary:
    return read_table(folder.table(name)).to_pylist()


def to_csv(table: pa.Table) -> bytes:
    """With a BOM, without which Excel garbles Chinese."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(table.column_names)
    writer.writerows(map(_as_text, row.values()) for row in table.to_pylist())
    return text.getvalue().encode("utf-8-sig")


def _as_text(cell: object) -> object:
    """A spreadsheet would run a text that starts like a formula."""
    return (
        f"'{cell}"
        if isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS)
        else cell
    )
