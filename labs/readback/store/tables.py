"""Records to Parquet and back."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Self, TypeVar, get_args, get_origin

import pyarrow as pa
from pyarrow import parquet
from pydantic import ValidationError

from readback.errors import InputError, explain
from readback.files import replacing
from readback.store.folder import RoundFolder
from readback.store.records import (
    FindingRow,
    Measurement,
    Output,
    OutputKey,
    Record,
    Request,
    Row,
    Score,
    Transcript,
)

AnyRow = TypeVar("AnyRow", bound=Row)

_ARROW_TYPES = {
    str: pa.string(),
    int: pa.int64(),
    float: pa.float64(),
    bool: pa.bool_(),
}


@dataclass(frozen=True)
class Tables:
    requests: list[Request]
    outputs: list[Output]
    transcripts: list[Transcript]
    scores: list[Score]
    findings: list[FindingRow]
    earlier_outputs: list[Output]  # of the round that this one reproduces, if any
    measurements: list[Measurement]

    @classmethod
    def read(cls, folder: RoundFolder) -> Self:
        earlier, measured = folder.earlier.table("outputs"), folder.table("measurements")
        return cls(
            read_rows(folder.table("requests"), Request),
            read_rows(folder.table("outputs"), Output),
            read_rows(folder.table("transcripts"), Transcript),
            read_rows(folder.table("scores"), Score),
            read_rows(folder.table("findings"), FindingRow),
            read_rows(earlier, Output) if earlier.exists() else [],
            read_rows(measured, Measurement) if measured.exists() else [],
        )


def to_arrow(rows: Sequence[AnyRow], kind: type[AnyRow]) -> pa.Table:
    """Column types come from the record, so that a column of nulls keeps its type."""
    return pa.Table.from_pylist([row.model_dump() for row in rows], pa.schema(_arrow_type(kind)))


def write_rows(path: Path, rows: Sequence[AnyRow], kind: type[AnyRow]) -> None:
    with replacing(path) as scratch:
        parquet.write_table(to_arrow(rows, kind), scratch)


def read_table(path: Path) -> pa.Table:
    try:
        table = parquet.ParquetFile(path).read()
        table.validate(full=True)
    except (OSError, ValueError, pa.ArrowException) as error:
        raise InputError(f"{path}: cannot be read as Parquet") from error
    return table


def read_rows(path: Path, kind: type[AnyRow]) -> list[AnyRow]:
    rows = []
    for number, row in enumerate(read_table(path).to_pylist(), 1):
        try:
            rows.append(kind.model_validate(row))
        except ValidationError as error:
            raise InputError(f"{path}, row {number}: {explain(error)}") from error
    return rows


def by_output(rows: Iterable[AnyRow]) -> defaultdict[OutputKey, list[AnyRow]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row.key].append(row)
    return grouped


def _arrow_type(annotation: Any) -> pa.DataType:
    if get_origin(annotation) is UnionType:
        (annotation,) = set(get_args(annotation)) - {NoneType}
    if get_origin(annotation) in (list, tuple):
        return pa.list_(_arrow_type(get_args(annotation)[0]))
    if get_origin(annotation) is Literal:
        return pa.string()
    if issubclass(annotation, Record):
        fields = annotation.model_fields
        return pa.struct({name: _arrow_type(field.annotation) for name, field in fields.items()})
    return _ARROW_TYPES[annotation]
