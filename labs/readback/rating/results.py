"""Ratings as a table, with intervals that draw both texts and raters again."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from readback.errors import InputError
from readback.rating.key import ANCHOR, HIDDEN_REFERENCE, Key
from readback.rating.ratings import read_ratings
from readback.score.intervals import Interval, resamples

# ITU-R BS.1534 leaves out a rater who puts the hidden reference this low this often.
_REFERENCE_BELOW, _IN_SHARE_OF_TRIALS = 90, 0.15
_COLUMNS = (
    "language", "condition", "texts", "raters", "ratings", "mean", "mean_low", "mean_high",
    "baseline", "difference", "difference_low", "difference_high", "better", "worse", "tie",
)  # fmt: skip


class Results(NamedTuple):
    table: pd.DataFrame
    left_out: list[str]  # raters


def results(test: Path, files: Sequence[Path]) -> Results:
    key = Key.of(test)
    ratings = read_ratings(key, files)
    hidden = ratings[ratings["condition"] == HIDDEN_REFERENCE]
    missed = (hidden["rating"] < _REFERENCE_BELOW).groupby(hidden["rater"]).mean()
    left_out = list(missed.index[missed > _IN_SHARE_OF_TRIALS])
    ratings = ratings[~ratings["rater"].isin(left_out)]
    if ratings.empty:
        raise InputError("every rater missed the hidden reference too often to be counted")

    baseline, *others = key.seeds
    rows = []
    for language, of_language in ratings.groupby("language"):
        rated = {
            condition: each.set_index(["text_id", "rater"])["rating"]
            for condition, each in of_language.groupby("condition")
        }
        listed = others if key.test == "ab" else [*key.seeds, HIDDEN_REFERENCE, ANCHOR]
        for condition in (each for each in listed if each in rated):
            own = rated[condition]
            # In an A/B test a rating is already a difference, and the mean is the share preferred.
            row = _summary((own + 1) / 2 if key.test == "ab" else own)
            gains = own if key.test == "ab" else (own - rated.get(baseline, np.nan)).dropna()
            if condition != baseline and len(gains):
                row |= {"baseline": baseline} | _comparison(gains)
            rows.append({"language": language, "condition": condition} | row)
    table = pd.DataFrame(rows, columns=_COLUMNS)
    return Results(table.astype(dict.fromkeys(["better", "worse", "tie"], "Int64")), left_out)


def _summary(ratings: "pd.Series[float]") -> dict[str, Any]:
    texts, raters = ratings.unstack().shape
    return {"texts": texts, "raters": raters, "ratings": len(ratings)} | _mean(ratings).named(
        "mean"
    )


def _comparison(gains: "pd.Series[float]") -> dict[str, Any]:
    by_text = np.sign(gains.groupby("text_id").mean().round(9))
    counts = {
        name: int((by_text == sign).sum())
        for name, sign in (("better", 1), ("worse", -1), ("tie", 0))
    }
    return _mean(gains).named("difference") | counts


def _mean(ratings: "pd.Series[float]") -> Interval:
    """The pigeonhole bootstrap. One text or one rater says nothing of others, so has no bounds."""
    grid = ratings.unstack()
    if min(grid.shape) < 2:
        return Interval(ratings.mean(), np.nan, np.nan)
    totals, counts = grid.fillna(0).to_numpy(), grid.notna().to_numpy(float)
    draws = zip(resamples(grid.shape[0]), resamples(grid.shape[1], stream=1), strict=True)
    with np.errstate(invalid="ignore"):  # a draw may hold no rating
        means = [
            (texts @ totals * raters).sum(1) / (texts @ counts * raters).sum(1)
            for texts, raters in draws
        ]
    return Interval.of(np.concatenate(means))
