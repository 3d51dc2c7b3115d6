"""What each route of a block flow model solved, cut and threw away."""

from collections.abc import Iterable

import pandas as pd

from readback.judge.frames import ARM
from readback.plan.plan import Plan
from readback.store.records import BlockLog, OutputKey, Request


def block_rows(requests: Iterable[Request]) -> pd.DataFrame:
    """One row a solve, in order. `lowest` is the lowest confidence up to the block's end frame."""
    return pd.DataFrame(
        [
            (
                *request.key,
                request.piece,
                number,
                *vars(block).values(),
                min(block.spoken(), default=0),
            )
            for request in requests
            for number, block in enumerate(request.blocks or ())
        ],
        columns=[*OutputKey._fields, "piece", "block", *BlockLog.model_fields, "lowest"],
    )


def block_summary(plan: Plan, blocks: pd.DataFrame) -> pd.DataFrame:
    """`blocks` is `block_rows` with each one's language."""
    arms = blocks.groupby(ARM, sort=False).agg(
        solves=("kept", "size"),
        cuts=("cut", "sum"),
        kept=("kept", "sum"),
        discarded=("discarded", "sum"),
        lowest_confidence=("lowest", "min"),
    )
    strategies = pd.DataFrame(
        (system, route, strategy.kind, strategy.size, strategy.threshold)
        for system, routes in plan.strategies.items()
        for route, strategy in routes.items()
    ).set_axis(["system", "route", "strategy", "size", "threshold"], axis=1)
    summary = arms.reset_index().merge(strategies.astype({"threshold": float}))
    exercised = (summary["cuts"] > 0).astype("boolean").where(summary["strategy"] != "fixed")
    return summary[[*ARM, "strategy", "size", "threshold", *arms]].assign(exercised=exercised)
