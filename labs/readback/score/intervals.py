"""Bootstrap intervals, resampled by text."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

_RESAMPLES = 10_000
_AT_ONCE = 100  # resamples, which bounds the memory


class Interval(NamedTuple):
    value: float
    low: float
    high: float

    def named(self, name: str) -> dict[str, float]:
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}


class Bootstrap:
    """Sums over texts, drawn with replacement. What shares a row stays paired."""

    def __init__(self, per_text: pd.DataFrame) -> None:
        values, texts = per_text.to_numpy(float), len(per_text)
        rng, chances = np.random.default_rng(0), np.full(texts, 1 / texts)
        draws = (rng.multinomial(texts, chances, _AT_ONCE) for _ in range(_RESAMPLES // _AT_ONCE))
        sums = [values.sum(0, keepdims=True), *(counts @ values for counts in draws)]
        self._sums = pd.DataFrame(np.concatenate(sums), columns=per_text.columns)

    def interval(self, statistic: Callable[[pd.DataFrame], "pd.Series[float]"]) -> Interval:
        """The statistic of the columns' sums, with its 95% percentile interval."""
        values = statistic(self._sums)
        low, high = values.iloc[1:].quantile([0.025, 0.975], interpolation="nearest")
        return Interval(values.iloc[0], low, high)
