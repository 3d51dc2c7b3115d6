"""One arm against another, text by text. An arm is a system under a route, in one language."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from readback.config.measures import BETTER_HIGH
from readback.config.round import Round
from readback.judge.frames import ARM, KEY, Frames
from readback.score.intervals import Bootstrap, Interval
from readback.score.rules import RULES

_FEWEST_DIFFERING = 6  # texts; with fewer, not even a clean sweep is beyond chance at 5%
_EQUAL_WITHIN = 1e-9
_COLUMNS = (
    "quantity", "asr", "rules", "measure", "texts", "value", "baseline_value", "difference",
    "low", "high", "better", "worse", "tie", "verdict", "driver", "without_driver",
)  # fmt: skip


class Arm(NamedTuple):
    language: str
    system: str
    route: str

    def is_named(self, name: str) -> bool:
        return name in (self.system, f"{self.system}/{self.route}")


class Quantity(NamedTuple):
    quantity: str
    asr: str | None = None
    rules: str | None = None
    measure: str | None = None
    timed_on: str | None = None  # seconds compare only on the same hardware, in the same mode


# By each text's words: its id, and the `total` and `weight` whose sums' ratio is the pooled value.
Results = dict[Quantity, pd.DataFrame]


def results_by_text(frames: Frames) -> dict[Arm, Results]:
    results: dict[Arm, Results] = defaultdict(dict)

    def add(rows: pd.DataFrame, by: list[str], **fixed: str) -> None:
        rows = rows.astype({"total": float, "weight": float})
        summed = rows.groupby([*ARM, *by, "words"], sort=False).agg(
            text_id=("text_id", "first"), total=("total", "sum"), weight=("weight", "sum")
        )
        for key, texts in summed[summed["weight"] > 0].groupby([*ARM, *by], sort=False):
            named: dict[str, Any] = dict(zip(by, key[len(ARM) :], strict=True)) | fixed
            results[Arm(*map(str, key[: len(ARM)]))][Quantity(**named)] = texts.droplevel(
                [*ARM, *by]
            )

    outputs, scores, requests = frames.outputs, frames.scores, frames.requests
    add(outputs.assign(total=outputs["outcome"] == "complete", weight=1), [], quantity="complete")
    is_pooled = scores["rules"].map({name: rules.pooled for name, rules in RULES.items()})
    rates = scores.assign(
        total=scores["errors"].astype(float).where(is_pooled, scores["rate"].astype(float)),
        weight=scores["n"].where(is_pooled, scores["n"].clip(upper=1)),
    )
    add(rates, ["asr", "rules"], quantity="error_rate")
    timed = requests.assign(
        total=requests["generate_seconds"],
        weight=~requests.duplicated(KEY),
        timed_on=requests["hardware"] + requests["timing"],
    )
    is_untimed = timed["total"].isna().groupby([timed[each] for each in ARM]).transform("any")
    add(timed[~is_untimed], ["timed_on"], quantity="generate_seconds")
    measured = frames.measurements.dropna(subset="value")
    add(measured.assign(total=measured["value"], weight=1), ["measure", "quantity"])
    return results


def pooled(texts: pd.DataFrame) -> Interval:
    return Bootstrap(texts[["total", "weight"]]).interval(
        lambda sums: sums["total"] / sums["weight"]
    )


def paired(round_: Round, results: dict[Arm, Results]) -> pd.DataFrame:
    """Each route against its system's baseline, and each system against the round's first."""
    return table(
        (arm, other, compared(results[arm], results[other]))
        for arm in results
        for other in _baselines(round_, arm)
        if other != arm and other in results
    )


def table(comparisons: Iterator[tuple[Arm, Arm, Iterator[dict[str, Any]]]]) -> pd.DataFrame:
    rows = (
        arm._asdict() | {"baseline_system": other.system, "baseline": other.route} | row
        for arm, other, each in comparisons
        for row in each
    )
    return pd.DataFrame(rows, columns=[*ARM, "baseline_system", "baseline", *_COLUMNS])


def compared(ours: Results, theirs: Results) -> Iterator[dict[str, Any]]:
    """Every quantity that both have, on the texts that both have."""
    for quantity in (each for each in ours if each in theirs):
        both = ours[quantity].join(theirs[quantity].add_suffix("_baseline"), how="inner")
        if len(both):
            sign = 1 if quantity.quantity in ("complete", *BETTER_HIGH) else -1
            yield quantity._asdict() | _comparison(both, sign)


def _comparison(both: pd.DataFrame, sign: int) -> dict[str, Any]:
    def difference(sums: pd.DataFrame) -> "pd.Series[float]":
        return sums["total"] / sums["weight"] - sums["total_baseline"] / sums["weight_baseline"]

    texts = both[["total", "weight", "total_baseline", "weight_baseline"]]
    summed, interval = texts.sum(), Bootstrap(texts).interval(difference)
    gains = sign * difference(texts)
    better, worse = int((gains > _EQUAL_WITHIN).sum()), int((gains < -_EQUAL_WITHIN).sum())
    is_clear = better + worse >= _FEWEST_DIFFERING and (
        interval.low > _EQUAL_WITHIN or interval.high < -_EQUAL_WITHIN
    )
    comparison = {
        "texts": len(texts),
        "value": summed["total"] / summed["weight"],
        "baseline_value": summed["total_baseline"] / summed["weight_baseline"],
        "difference": interval.value,
        "low": interval.low,
        "high": interval.high,
        "better": better,
        "worse": worse,
        "tie": len(texts) - better - worse,
        "verdict": ("better" if sign * interval.low > 0 else "worse") if is_clear else "unclear",
    }
    if len(texts) < 2 or abs(interval.value) <= _EQUAL_WITHIN:
        return comparison
    # The text without which the difference shrinks the most. Rounding settles ties everywhere.
    without = difference(texts.rsub(summed)).to_numpy()
    driver = int((np.sign(interval.value) * without).round(9).argmin())
    return comparison | {"driver": both["text_id"].iloc[driver], "without_driver": without[driver]}


def _baselines(round_: Round, arm: Arm) -> list[Arm]:
    entrant, first = round_.entrant(arm.system), round_.systems[0]
    baselines = [arm._replace(route=round_.baseline_of(entrant))]
    if entrant != first and arm.route in (route.name for route in first.routes):
        baselines.append(arm._replace(system=first.system.name))
    elif entrant != first and arm == baselines[0]:
        baselines.append(Arm(arm.language, first.system.name, round_.baseline_of(first)))
    return baselines
