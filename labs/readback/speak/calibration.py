"""The calibrate stage: thresholds and controls from a model's readings of development texts.

It counts solves alone. No ASR plays a part.
"""

import math
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from readback.config.blocks import DEFAULT_BUDGET, Blocks
from readback.errors import InputError
from readback.plan.frozen import FrozenRound
from readback.plan.plan import Plan
from readback.progress import say
from readback.speak.generate import generate
from readback.store.content import Store
from readback.store.records import BlockLog
from readback.strategy import Strategy

Reading = Sequence[Sequence[BlockLog]]  # the blocks of each text

_TRIALS = 5
_CLOSE_ENOUGH = 0.1  # of the solves that the budget adds
_WIDEST_STEP = 4  # by which one trial's share of doubted frames may differ from the last one's


def calibrate(
    frozen: FrozenRound, name: str, run: str, store: Store, threads: int
) -> dict[str, Strategy]:
    """The strategy of each of a system's routes that does not state its own."""

    @cache
    def read(threshold: float) -> Reading:
        planned = Plan.make(frozen.calibrating(name, threshold), run)
        requests = generate(planned, name, store, threads)
        if failed := next((each for each in requests if not each.blocks), None):
            raise InputError(
                f"{name} cannot be calibrated, for it failed on {failed.text_id}: {failed.reason}"
            )
        reading = [each.blocks or [] for each in requests]
        say(f"calibrate {name}: {solves(reading)} solves of {len(reading)} texts at {threshold}")
        return reading

    def strategy(blocks: Blocks) -> Strategy:
        threshold = blocks.stated_threshold(entrant.system.own_threshold)
        if threshold is None:
            threshold = threshold_for(blocks.budget or DEFAULT_BUDGET, read)
        if blocks.strategy == "smaller":
            return Strategy("fixed", size_for(solves(read(threshold)), read(0)))
        size = _size(read(threshold))
        if blocks.strategy == "random":
            return Strategy("random", size, lengths=kept_lengths(read(threshold)))
        return Strategy("resample" if blocks.strategy == "resample" else "tcdbi", size, threshold)

    entrant = frozen.round.entrant(name)
    return {
        route.name: strategy(route.blocks) for route in entrant.routes if not entrant.stated(route)
    }


def threshold_for(budget: float, read: Callable[[float], Reading]) -> float:
    """Of a few trials, the threshold whose solves come nearest to `budget` times fixed blocks'.

    The added solves are about proportional to the share of frames below the threshold.
    """
    fixed = read(0)
    confidences = [each for blocks in fixed for block in blocks for each in block.spoken()]
    wanted, misses = (budget - 1) * solves(fixed), {}
    share = (budget - 1) * 2 / _size(fixed)  # as if each doubted frame cost half a block
    for _ in range(_TRIALS):
        threshold = round(float(np.quantile(confidences, min(share, 1))), 4)
        added = solves(read(threshold)) - solves(fixed)
        misses[threshold] = abs(added - wanted)
        if misses[threshold] <= max(_CLOSE_ENOUGH * wanted, 1):
            break
        share *= max(wanted / max(added, wanted / _WIDEST_STEP), 1 / _WIDEST_STEP)
    return min(misses, key=misses.__getitem__)


def size_for(wanted: int, fixed: Reading) -> int:
    """The fixed block that takes most nearly so many solves."""
    lengths = [sum(block.kept for block in blocks) for blocks in fixed]
    return min(
        range(_size(fixed), 0, -1),
        key=lambda size: abs(sum(math.ceil(each / size) for each in lengths) - wanted),
    )


def kept_lengths(reading: Reading) -> tuple[int, ...]:
    """Of the blocks that had no end in them, to which a random cut is a fair match."""
    kept = [block.kept for blocks in reading for block in blocks[:-1] if block.end is None]
    return tuple(sorted(kept)) or (_size(reading),)


def solves(reading: Reading) -> int:
    return sum(map(len, reading))


def _size(reading: Reading) -> int:
    return len(reading[0][0].confidences)
