import numpy as np
import pandas as pd
import pytest

from readback.score.intervals import Bootstrap


def test_a_means_interval_is_the_textbooks():
    values = np.random.default_rng(1).normal(5, 2, 400)
    interval = Bootstrap(pd.DataFrame({"x": values, "n": 1})).interval(lambda s: s["x"] / s["n"])
    mean, margin = values.mean(), 1.96 * values.std() / 20
    assert interval == pytest.approx((mean, mean - margin, mean + margin), abs=0.01)


def test_columns_of_one_text_stay_paired():
    errors = np.array([1, 50, 3, 20, 7])
    bootstrap = Bootstrap(pd.DataFrame({"ours": errors, "theirs": 2 * errors}))
    assert bootstrap.interval(lambda s: s["ours"] / s["theirs"]) == (0.5, 0.5, 0.5)
