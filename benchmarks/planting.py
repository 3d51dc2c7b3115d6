"""Faults cut into clean recordings, so that their place is known to the sample."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import regex

from readback.audio import Audio, concatenate
from readback.findings.witness import Witness
from readback.store.records import Hearing, Span
from readback.texts.language import Language

FAULTS = ("missing_start", "missing_end", "skipped", "repeated", "quiet_tail")
SMALLEST = {"en": 3, "zh": 5}  # words or characters
_SHORTEST_TAIL_SECONDS = 2
_SOUND = 0.05  # of the peak
_WORD = {"en": regex.compile(r"\S*[\p{L}\p{N}]\S*"), "zh": regex.compile(r"[\d.:]+|\p{L}")}
_TELEPHONE_RATE, _TELEPHONE_NOISE = 8000, 0.03  # of the speech's RMS


class Clean(NamedTuple):
    text: str
    audio: Audio
    word_starts: list[float]


class Planted(NamedTuple):
    audio: Audio
    places: list[Span]  # a repeat has two, since its copies are alike


def word_starts(text: str, language: Language, hearing: Hearing) -> list[float]:
    """Halfway from the word before, by an ASR's clock. Misheard words are placed in proportion."""
    witness = Witness("", hearing, text, language)
    tokens = range(len(witness.expected.tokens))
    offsets = [witness.expected.offsets(tokens[index : index + 1])[0] for index in tokens]
    firsts = np.searchsorted(offsets, [word.start() for word in _WORD[language].finditer(text)])
    heard = (witness.heard_for(range(first, first)).start for first in firsts)
    return [sum(witness.seconds(range(index, index))) / 2 for index in heard]


def joined(parts: Sequence[Clean]) -> Clean:
    offsets = accumulate((len(each.audio.samples) / each.audio.rate for each in parts), initial=0.0)
    return Clean(
        " ".join(each.text for each in parts),
        concatenate([each.audio for each in parts], 0),
        [
            offset + at
            for each, offset in zip(parts, offsets, strict=False)
            for at in each.word_starts
        ],
    )


def by_telephone(clean: Clean, rng: np.random.Generator) -> Clean:
    samples = clean.audio.floats(_TELEPHONE_RATE) * 0.8
    samples += rng.normal(0, _TELEPHONE_NOISE * samples.std(), len(samples))
    return clean._replace(audio=Audio.from_floats(samples, _TELEPHONE_RATE))


def plant(clean: Clean, fault: str, language: Language, rng: np.random.Generator) -> Planted:
    """Half of the faults are the smallest that count, and the rest up to three times that."""
    samples, rate = clean.audio
    scale = 1 if rng.random() < 0.5 else rng.uniform(1, 3)
    if fault == "quiet_tail":
        level = rng.choice([0, 0.003, 0.03]) * samples.std()
        tail = rng.normal(0, level, round(_SHORTEST_TAIL_SECONDS * scale * rate)).astype(np.int16)
        # A voice's own silence after its last word is part of the tail.
        loudness = np.abs(samples.astype(int))
        last_sound = np.flatnonzero(loudness > _SOUND * loudness.max())[-1]
        place = last_sound / rate, (len(samples) + len(tail)) / rate
        return Planted(Audio(np.concatenate([samples, tail]), rate), [place])

    words = len(clean.word_starts)
    size = min(round(SMALLEST[language] * scale), words - 2)
    first = {"missing_start": 0, "missing_end": words - size}.get(
        fault, rng.integers(1, words - size)
    )
    edges = [0, *(round(at * rate) for at in clean.word_starts[1:]), len(samples)]
    start, end = edges[first], edges[first + size]
    if fault == "repeated":
        copies = [(start / rate, end / rate), (end / rate, (2 * end - start) / rate)]
        return Planted(Audio(np.concatenate([samples[:end], samples[start:]]), rate), copies)
    cut = Audio(np.concatenate([samples[:start], samples[end:]]), rate)
    return Planted(cut, [(start / rate, start / rate)])
