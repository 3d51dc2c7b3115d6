"""Which examples make up each training step."""

import random
from collections.abc import Sequence


class Batches:
    """Examples of like length together, so that little is padding, in a new order each epoch."""

    def __init__(self, lengths: Sequence[int], size: int, seed: int) -> None:
        self._seed = seed
        self._batches: list[list[int]] = [[]]
        for index in sorted(range(len(lengths)), key=lengths.__getitem__):
            if len(self._batches[-1]) * lengths[index] >= size:
                self._batches.append([])
            self._batches[-1].append(index)

    def at(self, step: int) -> list[int]:
        epoch, position = divmod(step, len(self._batches))
        return random.Random(self._seed + epoch).sample(self._batches, len(self._batches))[position]
