"""What a waveform shows by itself. Integer sums make it the same on every machine."""

import numpy as np
from numpy.typing import NDArray

from readback.audio import Audio
from readback.store.records import Span, Waveform

_FRAMES_PER_SECOND = 50
_QUIET_BELOW_LOUD = 1000  # in energy: 30 dB
# In frames. A click neither sets the level of speech nor ends a pause.
_LOUD_RANK, _LONGEST_CLICK, _SHORTEST_PAUSE = 10, 3, 5
_CLIPPED_AT, _CLIPPED_SAMPLES = 32_700, 3  # of a frame; a voice scaled to its peak has one
_CLIPPING_JOINS_WITHIN = 50


def inspect(audio: Audio) -> Waveform:
    size = max(audio.rate // _FRAMES_PER_SECOND, 1)
    spare = len(audio.samples) % size  # frames are counted from the end, so that a tail is exact
    frames = audio.samples[spare:].reshape(-1, size)
    energy = np.einsum("ij,ij->i", frames, frames, dtype=np.int64)
    level = np.sort(energy)[-min(_LOUD_RANK, len(energy) // _LOUD_RANK + 1) :][:1].sum()
    pauses = _runs(energy * _QUIET_BELOW_LOUD <= level, _SHORTEST_PAUSE)
    pauses = _joined(pauses, _LONGEST_CLICK)
    if pauses and len(energy) - pauses[-1][1] <= _LONGEST_CLICK:
        pauses[-1][1] = len(energy)
    at_full_scale = ((frames >= _CLIPPED_AT) | (frames <= -_CLIPPED_AT)).sum(axis=1)
    clipping = _joined(_runs(at_full_scale >= _CLIPPED_SAMPLES, 1), _CLIPPING_JOINS_WITHIN)

    def seconds(frame: int) -> float:
        return round((frame and spare + frame * size) / audio.rate, 3)

    def spans(runs: list[list[int]]) -> list[Span]:
        return [(seconds(start), seconds(end)) for start, end in runs]

    tail = pauses[-1][1] - pauses[-1][0] if pauses and pauses[-1][1] == len(energy) else 0
    return Waveform(
        tail_seconds=round(tail * size / audio.rate, 3),
        pauses=spans(pauses),
        clipping=spans(clipping),
    )


def _runs(marked: NDArray[np.bool_], shortest: int) -> list[list[int]]:
    runs = np.flatnonzero(np.diff(marked, prepend=False, append=False)).reshape(-1, 2)
    return runs[runs[:, 1] - runs[:, 0] >= shortest].tolist()


def _joined(runs: list[list[int]], within: int) -> list[list[int]]:
    joined: list[list[int]] = []
    for start, end in runs:
        if joined and start - joined[-1][1] <= within:
            joined[-1][1] = end
        else:
            joined.append([start, end])
    return joined
