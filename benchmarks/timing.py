"""Two ways to do the same work, timed in turns so that a machine that slows down slows both."""

import subprocess
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

Work = Callable[[int], object]  # of the turn's number

READBACK = (sys.executable, "-m", "readback")


class Timed(NamedTuple):
    name: str
    theirs: list[float]
    ours: list[float]

    def __str__(self) -> str:
        theirs, ours = np.mean(self.theirs), np.mean(self.ours)
        ratios = np.divide(self.theirs, self.ours)
        spread, ends = ("quartiles", [0.25, 0.75]) if len(ratios) > 7 else ("range", [0, 1])
        low, high = np.quantile(ratios, ends)
        return (
            f"{self.name}: {theirs:.4g} s / {ours:.4g} s = {theirs / ours:.3g} "
            f"({spread} of {len(ratios)} turns: {low:.3g} to {high:.3g})"
        )


def compare(name: str, theirs: Work, ours: Work, turns: int, *, warm_up: bool = True) -> None:
    if warm_up:
        theirs(0), ours(0)
    times = [(seconds(theirs, turn), seconds(ours, turn)) for turn in range(turns)]
    print(Timed(name, *map(list, zip(*times, strict=True))), flush=True)


def alone(name: str, work: Work, turns: int) -> None:
    low, middle, high = np.quantile([seconds(work, turn) for turn in range(turns)], [0, 0.5, 1])
    print(f"{name}: {middle:.3g} s (range of {turns} turns: {low:.3g} to {high:.3g})", flush=True)


def seconds(work: Work, turn: int) -> float:
    started = time.perf_counter()
    work(turn)
    return time.perf_counter() - started


def run(*command: object) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stdout + done.stderr)
    return done.stdout
