"""What Whisper's raw tokens, window by window, say about its own hearing."""

from collections.abc import Sequence
from itertools import pairwise

from readback.adapter import ASR_RATE, Heard

_WINDOW_SECONDS = 30.0
_TIMESTAMP_SECONDS = 0.02


def heard_in(
    text: str, windows: Sequence[Sequence[int]], *, samples: int, first_timestamp: int, cap: int
) -> Heard:
    last_start = sum(_advance(tokens, first_timestamp) for tokens in windows[:-1])
    reached = last_start + _WINDOW_SECONDS if windows else 0.0
    capped = [call for call, tokens in enumerate(windows) if len(tokens) >= cap]
    return Heard(text, min(reached, samples / ASR_RATE), capped)


def _advance(tokens: Sequence[int], first_timestamp: int) -> float:
    """A window that ends inside a segment is followed from that segment's start."""
    closes = [before for before, after in pairwise(tokens) if min(before, after) >= first_timestamp]
    if not closes or tokens[-2] < first_timestamp <= tokens[-1]:
        return _WINDOW_SECONDS
    return (closes[-1] - first_timestamp) * _TIMESTAMP_SECONDS
