"""Greedy CTC decoding in chunks. It has no language model, so it cannot invent or loop."""

import math
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from readback.adapter import ASR_RATE, Floats, Heard, TimedText

# Attention is quadratic, so long audio goes in chunks, each with context that is then dropped.
_CHUNK_SECONDS = 12
_CONTEXT_SECONDS = 1
_SHORTEST = ASR_RATE // 10  # samples; the convolutions need 400
_LEAST_VARIANCE = 1e-7  # as in transformers


class Spelling(NamedTuple):
    """What a model's processor knows."""

    letters: list[str]  # by id; the blank is empty, and a space ends a word
    hop: int  # samples from one id to the next
    normalises: bool


class Ctc:
    def __init__(self, best_ids: Callable[[Floats], list[int]], spelling: Spelling) -> None:
        self._best_ids, self._spelling = best_ids, spelling

    def listen(self, samples: Floats, language: str) -> Heard:
        hop, context = self._spelling.hop, _CONTEXT_SECONDS * ASR_RATE
        chunks = math.ceil(len(samples) / (_CHUNK_SECONDS * ASR_RATE))
        size = math.ceil(len(samples) / chunks / hop) * hop
        ids: list[int] = []
        heard = 0
        for start in range(0, len(samples), size):
            lead = min(start, context)
            chunk = self._prepared(samples[start - lead : start + size + context])
            ids += self._best_ids(chunk)[lead // hop : (lead + size) // hop]
            heard += len(samples[start : start + size])
        words = list(words_in(ids, self._spelling))
        return Heard(" ".join(word for word, _, _ in words), heard / ASR_RATE, words=words)

    def _prepared(self, chunk: Floats) -> Floats:
        chunk = np.pad(chunk, (0, max(0, _SHORTEST - len(chunk))))
        if not self._spelling.normalises:
            return chunk
        return (chunk - chunk.mean()) / np.sqrt(chunk.var() + _LEAST_VARIANCE)


def words_in(ids: list[int], spelling: Spelling) -> Iterator[TimedText]:
    """The tokenizer's own decoding, whose import would take longer than hearing a minute."""
    letters, frame, step = [], 0, spelling.hop / ASR_RATE
    for id_, run in groupby(ids):
        start, frame = frame, frame + len(list(run))
        if letter := spelling.letters[id_]:
            letters.append((letter, start * step, frame * step))
    for is_space, word in groupby(letters, lambda each: each[0] == " "):
        if not is_space:
            spelt, starts, ends = zip(*word, strict=True)
            yield "".join(spelt), starts[0], ends[-1]
