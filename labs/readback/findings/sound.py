"""Sound that a transcript has no words for, and words that have no sound."""

from collections.abc import Iterator

import numpy as np
import regex

from readback.config.round import Thresholds
from readback.findings.claim import WEAKEST, Claim
from readback.findings.witness import Witness
from readback.store.records import Span, Waveform

# What a slow reader needs for each of these.
_SECONDS = (
    (regex.compile(r"\p{Han}"), 0.3),
    (regex.compile(r"[\p{N}%$€£&]"), 0.5),
    (regex.compile(r"[^\P{L}\p{Han}]"), 0.1),
    (regex.compile(r"\b\p{Lu}{2,5}\b"), 0.3),  # it may be said letter by letter
)
_FASTEST_TOKEN_SECONDS = 0.05
_ENOUGH_SOUND_SECONDS = 0.5  # so much is the voice's, however many words an ASR makes of it


class Loudness:
    def __init__(self, waveform: Waveform, seconds: float) -> None:
        self.seconds = seconds
        self._edges = np.array([0, *(each for pause in waveform.pauses for each in pause), seconds])
        stretches = np.diff(self._edges)
        stretches[1::2] = 0
        self._so_far = np.concatenate([[0], stretches.cumsum()])

    def between(self, moments: list[float] | Span) -> list[float]:
        """The seconds of sound between each moment and the next."""
        return np.diff(np.interp(moments, self._edges, self._so_far)).round(3).tolist()


def wordless(witness: Witness, loudness: Loudness, thresholds: Thresholds) -> Iterator[Claim]:
    """A hum, babble, or a repeat that the ASR left out. Whisper stretches a word over them."""
    words, spans = ["", *witness.hearing.words], [(0.0, 0.0), *witness.hearing.word_spans]
    offsets = [0, *witness.word_offsets]
    starts = [*(start for start, _ in spans), loudness.seconds]
    for index, sound in enumerate(loudness.between(starts)):
        if sound < WEAKEST * thresholds.wordless_seconds:
            continue
        needed = sum(len(each.findall(words[index])) * seconds for each, seconds in _SECONDS)
        if (strength := (sound - needed) / thresholds.wordless_seconds) >= WEAKEST:
            at = witness.expected_at(offsets[index] + len(words[index]))
            span = round(min(spans[index][1], starts[index] + needed), 2), starts[index + 1]
            yield Claim(witness, "wordless_sound", range(at, at), range(0), strength, span)


def is_invented(claim: Claim, loudness: Loudness) -> bool:
    """Whether its words were written over silence, or in no time."""
    (sound,) = loudness.between(claim.witness.seconds(claim.heard))
    needed = min(_FASTEST_TOKEN_SECONDS * len(claim.heard), _ENOUGH_SOUND_SECONDS)
    return claim.witness.times_words and sound < needed
