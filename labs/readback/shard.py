"""One job's part of a stage's work."""

import heapq
from collections.abc import Mapping
from typing import NamedTuple, Self


class Shard(NamedTuple):
    number: int = 1
    of: int = 1

    @classmethod
    def parse(cls, written: str) -> Self:
        return cls(*map(int, written.split("-of-")))

    def __str__(self) -> str:
        return f"{self.number}-of-{self.of}"

    def label(self, stage: str, name: str) -> str:
        return f"{stage} {name}" + f" ({self.number} of {self.of})" * (self.of > 1)

    def take(self, sizes: Mapping[str, int]) -> set[str]:
        """Largest first, each to the shard that has least, so that all end at about one time."""
        loads, taken = [(0, number) for number in range(1, self.of + 1)], set()
        for key in sorted(sizes, key=lambda each: -sizes[each]):
            load, number = loads[0]
            heapq.heapreplace(loads, (load + sizes[key] + 1, number))
            if number == self.number:
                taken.add(key)
        return taken


WHOLE = Shard()
