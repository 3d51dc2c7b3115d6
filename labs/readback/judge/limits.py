"""A round's results against the limits that it states."""

from collections.abc import Mapping

import pandas as pd

from readback.config.round import Limits
from readback.judge.frames import ARM

_LEAST = ("complete", "complete_low")


def against_limits(limits: Limits, summaries: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """A value that is not known does not meet its limit."""
    outcomes, shares = summaries["outcomes"], summaries["shares"]
    values = {
        "complete": outcomes.assign(value=outcomes["complete"] / outcomes["outputs"]),
        "complete_low": shares[shares["outcome"] == "complete"].rename(columns={"low": "value"}),
        "error_rate": summaries["errors"].rename(columns={"rate": "value"}),
        "faults_per_hour": outcomes.rename(columns={"faults_per_hour": "value"}),
        "seconds_per_finished_hour": summaries["costs"].rename(
            columns={"seconds_per_finished_hour": "value"}
        ),
    }
    rows = pd.concat(
        values[name].assign(limit=name, allowed=allowed)
        for name, allowed in limits.stated().items()
    ).reindex(columns=[*ARM, "limit", "asr", "allowed", "value"])
    for column, names in (("system", limits.systems), ("route", limits.routes)):
        rows = rows[rows[column].isin(names)] if names else rows
    value = rows["value"].astype(float)
    met = (value >= rows["allowed"]).where(rows["limit"].isin(_LEAST), value <= rows["allowed"])
    return rows.assign(asr=rows["asr"].astype("str"), value=value, met=met)
