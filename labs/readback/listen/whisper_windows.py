"""What Whisper's raw tokens, window by window, say about its own hearing."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any

from readback.adapter import ASR_RATE, Heard, TimedText

_WINDOW_SECONDS = 30.0
_TIMESTAMP_SECONDS = 0.02
_FRAMES_PER_SECOND = 100
_FEWEST_FRAMES = 16  # that the alignment's median filter can take


def heard_in(
    text: str,
    words: Sequence[TimedText],
    windows: Sequence[Sequence[int]],
    *,
    samples: int,
    first_timestamp: int,
    cap: int,
) -> Heard:
    starts = [0.0, *accumulate(_advance(tokens, first_timestamp) for tokens in windows[:-1])]
    reached = starts[-1] + _WINDOW_SECONDS if windows else 0.0
    capped = [call for call, tokens in enumerate(windows) if len(tokens) >= cap]
    return Heard(text, min(reached, samples / ASR_RATE), capped, starts, words)


def frames_from(seek: int, samples: int) -> int:
    """Those of a window that hold audio and not padding."""
    left = samples * _FRAMES_PER_SECOND // ASR_RATE - seek
    return max(min(left, int(_WINDOW_SECONDS * _FRAMES_PER_SECOND)), _FEWEST_FRAMES)


def timed(aligned: Iterable[Mapping[str, Any]], seek: int) -> Iterator[TimedText]:
    """Each window is aligned afterwards: `word_timestamps` would move windows, and so words."""
    offset = seek / _FRAMES_PER_SECOND
    for word in aligned:
        yield word["word"], offset + float(word["start"]), offset + float(word["end"])


def _advance(tokens: Sequence[int], first_timestamp: int) -> float:
    """A window that ends inside a segment is followed from that segment's start."""
    closes = [before for before, after in pairwise(tokens) if min(before, after) >= first_timestamp]
    if not closes or tokens[-2] < first_timestamp <= tokens[-1]:
        return _WINDOW_SECONDS
    return (closes[-1] - first_timestamp) * _TIMESTAMP_SECONDS
