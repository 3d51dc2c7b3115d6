"""Error rates by how far through the text they lie."""

import numpy as np
import pandas as pd

from readback.judge.frames import ARM
from readback.score.edits import TENTHS


def by_position(scores: pd.DataFrame) -> pd.DataFrame:
    """`scores` are those under one set of rules. Tenths count from 1."""
    rows = []
    for key, heard in scores.groupby([*ARM, "asr"], sort=False):
        edges = -(-heard["n"].to_numpy(int)[:, None] * np.arange(TENTHS + 1) // TENTHS)
        due, errors = np.diff(edges).sum(axis=0), np.sum(heard["errors_by_tenth"].tolist(), axis=0)
        rows += [(*key, tenth + 1, due[tenth], errors[tenth]) for tenth in range(TENTHS)]
    positions = pd.DataFrame(rows, columns=[*ARM, "asr", "tenth", "n", "errors"])
    return positions.assign(rate=positions["errors"] / positions["n"].where(positions["n"] > 0))
