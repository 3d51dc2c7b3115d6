"""How a route decides what to keep of each block. Workers and the audit both go by it."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

RESAMPLING_TRIES = 3


@dataclass(frozen=True)
class Strategy:
    kind: Literal["fixed", "tcdbi", "random", "resample"]
    size: int  # frames in a block
    threshold: float | None = None  # for `tcdbi` and `resample`
    lengths: tuple[int, ...] = ()  # for `random` to draw from

    def __post_init__(self) -> None:
        if self.kind == "random" and not self.lengths:
            raise ValueError("random cuts need lengths to draw from")

    def trusts(self, confidences: Sequence[float], earlier: Sequence[int], seed: int) -> int:
        """How many frames of a block may be kept.

        `confidences` stop at its end frame, and `earlier` is what each block before it kept.
        """
        if self.kind == "random":
            # Only `random()` is promised to give the same numbers in every Python.
            draw = random.Random(f"{seed} {len(earlier)}").random()
            return self.lengths[int(draw * len(self.lengths))]
        doubted = [frame for frame, each in enumerate(confidences) if each < (self.threshold or 0)]
        if not doubted:
            return self.size
        if self.kind == "tcdbi":
            return max(doubted[0], 1)
        redone = list(earlier[1 - RESAMPLING_TRIES :]).count(0)
        return self.size if redone == RESAMPLING_TRIES - 1 else 0
