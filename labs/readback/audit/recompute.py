"""Every score, finding, outcome and standard table, with its intervals, computed again."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from readback.audit.rows import place
from readback.judge.scoring import judge_outputs, score_transcripts
from readback.judge.summaries import summarise
from readback.plan.plan import Plan
from readback.store.folder import RoundFolder
from readback.store.records import FindingRow
from readback.store.summary_files import to_csv
from readback.store.tables import Tables, by_output, read_table

_LAST_PLACE = 2e-6  # summaries are rounded to six places, after sums whose order may vary


def check_results(plan: Plan, tables: Tables, folder: RoundFolder) -> Iterator[str]:
    scores = score_transcripts(plan, tables.transcripts)
    outputs, findings = judge_outputs(plan, tables.outputs, tables.requests, tables.transcripts)
    recomputed = {place(row): row for row in (*scores, *outputs)}
    for row in (*tables.scores, *tables.outputs):
        if differences := _differences(vars(row), vars(recomputed[place(row)])):
            yield f"{place(row)}: {differences}"
    yield from _check_findings(tables.findings, findings)

    tables = replace(tables, scores=scores, outputs=outputs, findings=findings)
    for name, table in summarise(plan, tables).items():
        parquet, csv = folder.name_of(folder.table(name)), folder.table(name, ".csv")
        stored = read_table(folder.table(name))
        if (stored.column_names, len(stored)) != (table.column_names, len(table)):
            yield f"{parquet}: its columns or its number of rows are not what the round gives"
            continue
        for number, pair in enumerate(zip(stored.to_pylist(), table.to_pylist(), strict=True), 1):
            if differences := _differences(*pair):
                yield f"{parquet}, row {number}: {differences}"
        if csv.exists() and csv.read_bytes() != to_csv(stored):
            yield f"{folder.name_of(csv)}: not the same table as {parquet}"


def _check_findings(stored: list[FindingRow], recomputed: list[FindingRow]) -> Iterator[str]:
    theirs, ours = by_output(stored), by_output(recomputed)
    for key in dict.fromkeys([*ours, *theirs]):
        if len(theirs[key]) != len(ours[key]):
            counts = f"{len(theirs[key])} findings, but recomputes as {len(ours[key])}"
            yield f"tables/findings.parquet: {key}: {counts}"
            continue
        for row, again in zip(theirs[key], ours[key], strict=True):
            if differences := _differences(vars(row), vars(again)):
                yield f"tables/findings.parquet: {key}, incident {row.incident}: {differences}"


def _differences(stored: Mapping[str, Any], recomputed: Mapping[str, Any]) -> str:
    return "; ".join(
        f"{column} is {stored[column]!r}, but recomputes as {value!r}"
        for column, value in recomputed.items()
        if not _agree(stored[column], value)
    )


def _agree(stored: object, recomputed: object) -> bool:
    if isinstance(stored, float) and isinstance(recomputed, float):
        return math.isclose(stored, recomputed, abs_tol=_LAST_PLACE)
    return stored == recomputed
