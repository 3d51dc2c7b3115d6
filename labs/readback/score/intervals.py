"""95% intervals over texts: by the bootstrap, and exact ones for shares."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

_RESAMPLES = 10_000
_AT_ONCE = 250  # resamples, which bounds the memory
_TAILS = (0.025, 0.975)


class Interval(NamedTuple):
    value: float
    low: float
    high: float

    @classmethod
    def of(cls, values: "pd.Series[float] | NDArray[np.float64]") -> Self:
        """From a statistic's value, followed by its value in each resample."""
        value, drawn = np.split(np.asarray(values, float), [1])
        if not len(drawn := drawn[~np.isnan(drawn)]):
            return cls(value[0], np.nan, np.nan)
        return cls(value[0], *np.quantile(drawn, _TAILS, method="nearest"))

    def named(self, name: str) -> dict[str, float]:
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}


def resamples(items: int, stream: int = 0) -> Iterator[NDArray[np.int64]]:
    """Rows of how often each item is drawn. In the first, each is drawn once."""
    yield np.ones((1, items), np.int64)
    rng = np.random.RandomState(stream)  # whose draws numpy has frozen, so that an audit can repeat
    rows = np.arange(_AT_ONCE)[:, None] * items
    for _ in range(_RESAMPLES // _AT_ONCE):
        drawn = rng.randint(items, size=(_AT_ONCE, items), dtype=np.int32) + rows
        yield np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape)


class Bootstrap:
    """Sums over texts, drawn with replacement. What shares a row stays paired."""

    def __init__(self, per_text: pd.DataFrame) -> None:
        values = per_text.to_numpy(float)
        # One text would give an interval of no width, which is worse than none.
        sums = (
            [counts @ values for counts in resamples(len(values))] if len(values) > 1 else [values]
        )
        self._sums = pd.DataFrame(np.concatenate(sums), columns=per_text.columns)

    def interval(self, statistic: Callable[[pd.DataFrame], "pd.Series[float]"]) -> Interval:
        """The statistic of the columns' sums, with its percentile interval."""
        return Interval.of(statistic(self._sums))


def exact_share(count: int, total: int) -> Interval:
    """Clopper and Pearson's bounds."""
    from scipy.special import betaincinv

    low = betaincinv(count, total - count + 1, _TAILS[0]) if count else 0.0
    high = betaincinv(count + 1, total - count, _TAILS[1]) if count < total else 1.0
    return Interval(count / total, float(low), float(high))
