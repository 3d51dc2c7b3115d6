"""A round's rows as data frames, each with its output's language, role and distinct text."""

from dataclasses import dataclass
from typing import Self

import pandas as pd
import pyarrow as pa

from readback.plan.frozen import FrozenRound
from readback.store.records import FindingRow, Measurement, Output, OutputKey, Request, Score
from readback.store.tables import AnyRow, Tables, to_arrow

KEY = list(OutputKey._fields)
ARM = ["language", "system", "route"]


@dataclass(frozen=True)
class Frames:
    outputs: pd.DataFrame
    requests: pd.DataFrame
    scores: pd.DataFrame
    incidents: pd.DataFrame  # the first finding of each
    measurements: pd.DataFrame

    @classmethod
    def of(cls, frozen: FrozenRound, tables: Tables) -> Self:
        # Equal texts under two ids are one text to the statistics.
        words = {each.key: each.text.text for each in frozen.outputs()}
        outputs = frame(tables.outputs, Output)
        outputs["words"] = pd.array([words[each.key] for each in tables.outputs], "str")
        outputs = outputs.sort_values("language", kind="stable")
        outputs["audio_seconds"] = outputs["samples"] / outputs["sample_rate"]
        known = outputs[[*KEY, "language", "role", "words"]]

        requests = known.merge(frame(tables.requests, Request), on=KEY)
        requests["audio_seconds"] = requests["samples"] / requests["sample_rate"]
        # Where an arm's shards ran on unlike machines, its seconds cannot be added.
        is_mixed = requests.groupby([*ARM, "role"])["hardware"].transform("nunique") > 1
        requests.loc[is_mixed, ["generate_seconds", "batch_seconds"]] = float("nan")
        scores = known.merge(frame(tables.scores, Score), on=KEY)
        scores["errors"] = scores["s"] + scores["d"] + scores["i"]
        scores["rate"] = scores["errors"] / scores["n"].where(scores["n"] > 0)
        incidents = known.merge(frame(tables.findings, FindingRow), on=KEY).drop_duplicates(
            [*KEY, "incident"]
        )
        measurements = known.merge(frame(tables.measurements, Measurement), on=KEY)
        return cls(outputs, requests, scores, incidents, measurements)

    def with_role(self, role: str) -> Self:
        return type(self)(*(rows[rows["role"] == role] for rows in vars(self).values()))


def frame(rows: list[AnyRow], kind: type[AnyRow]) -> pd.DataFrame:
    # Plain int64 cannot hold the null steps and caps of a system that has none.
    return to_arrow(rows, kind).to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get)
