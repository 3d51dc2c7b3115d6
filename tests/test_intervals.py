import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from readback.score.intervals import Bootstrap, exact_share, resamples


def test_a_means_interval_is_the_textbooks():
    values = np.random.default_rng(1).normal(5, 2, 400)
    interval = Bootstrap(pd.DataFrame({"x": values, "n": 1})).interval(lambda s: s["x"] / s["n"])
    mean, margin = values.mean(), 1.96 * values.std() / 20
    assert interval == pytest.approx((mean, mean - margin, mean + margin), abs=0.01)


def test_columns_of_one_text_stay_paired():
    errors = np.array([1, 50, 3, 20, 7])
    bootstrap = Bootstrap(pd.DataFrame({"ours": errors, "theirs": 2 * errors}))
    assert bootstrap.interval(lambda s: s["ours"] / s["theirs"]) == (0.5, 0.5, 0.5)


def test_the_draws_never_change_for_old_rounds_must_audit():
    every_once, drawn, *_ = resamples(5)
    assert (every_once.tolist(), drawn[:2].tolist()) == (
        [[1] * 5],
        [[1, 0, 0, 3, 1], [1, 1, 1, 1, 1]],
    )


def test_one_text_gives_no_interval():
    interval = Bootstrap(pd.DataFrame({"x": [3]})).interval(lambda sums: sums["x"])
    assert interval == pytest.approx((3, np.nan, np.nan), nan_ok=True)


@pytest.mark.parametrize(("count", "total"), [(0, 1), (6, 6), (3, 20), (999, 1000)])
def test_exact_bounds(count, total):
    assert exact_share(count, total)[1:] == pytest.approx(binomtest(count, total).proportion_ci())
