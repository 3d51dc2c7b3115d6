"""Outcomes counted for each arm, and as shares of its distinct texts."""

from typing import Any, get_args

import pandas as pd

from readback.judge.frames import ARM, KEY, Frames
from readback.score.intervals import exact_share
from readback.store.records import Outcome

OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
SECONDS_IN_AN_HOUR = 3600


def outcome_counts(frames: Frames, deciding_systems: set[str]) -> pd.DataFrame:
    """`deciding_systems` are those that choose when to stop."""
    outputs, incidents = frames.outputs, frames.incidents
    confirmed = incidents[incidents["standing"] == "confirmed"].groupby(KEY).size()
    outputs = outputs.join(confirmed.rename("faults"), on=KEY)
    counts: dict[str, Any] = {
        "outputs": 1,
        "all_eos": (outputs["stop"] == "EOS")
        .astype("Int64")
        .where(outputs["system"].isin(deciding_systems)),
        **{str(name): outputs["outcome"] == name for name in OUTCOMES},
        "unknown_stop": outputs["stop"] == "UNKNOWN",
        # A bad stop is a fault even where nothing can be heard of it.
        "faults": outputs["faults"]
        .fillna(outputs["outcome"].isin(["capped", "abnormal"]).astype(int))
        .astype(int),
    }
    arms = outputs.assign(**counts).groupby(ARM, sort=False)
    summed, seconds = arms[list(counts)].sum(min_count=1), arms["audio_seconds"].sum()
    summed["faults_per_hour"] = summed["faults"] * SECONDS_IN_AN_HOUR / seconds.where(seconds > 0)
    return summed.reset_index()


def shares(outputs: pd.DataFrame) -> pd.DataFrame:
    """A text is complete if all of its outputs are, and has another outcome if any of them has."""
    marked = outputs.assign(**{name: outputs["outcome"] == name for name in OUTCOMES})
    texts = marked.groupby([*ARM, "words"], sort=False).agg(
        {name: "all" if name == "complete" else "any" for name in OUTCOMES}
    )
    return pd.DataFrame(
        (
            (*arm, name, len(rows), count, *exact_share(count, len(rows)))
            for arm, rows in texts.groupby(ARM, sort=False)
            for name, count in rows.sum().items()
        ),
        columns=[*ARM, "outcome", "texts", "count", "share", "low", "high"],
    )
