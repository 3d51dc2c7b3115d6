"""Cutting long audio where it is quietest, for recognisers that have no windows of their own."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np

from readback.adapter import ASR_RATE, Floats, TimedText

_PAUSE = ASR_RATE // 10  # samples


def cut_at_pauses(samples: Floats, longest_seconds: int) -> Iterator[Floats]:
    """Each cut is in the last third of a chunk, and leaves at least a second after it."""
    longest = longest_seconds * ASR_RATE
    while len(samples) > longest:
        start = 2 * longest // 3
        count = (min(longest, len(samples) - ASR_RATE) - start) // _PAUSE
        loudness = (
            np.abs(samples[start : start + count * _PAUSE]).reshape(count, _PAUSE).sum(axis=1)
        )
        cut = start + int(loudness.argmin()) * _PAUSE + _PAUSE // 2
        yield samples[:cut]
        samples = samples[cut:]
    yield samples


def timed_chunks(texts: Sequence[str], chunks: Sequence[Floats]) -> list[TimedText]:
    edges = [0.0, *accumulate(len(chunk) / ASR_RATE for chunk in chunks)]
    return list(zip(texts, edges[:-1], edges[1:], strict=True))
