"""One ASR's transcript, aligned with the text and with the clock."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from readback.findings.passage import carried, passages
from readback.store.records import Hearing, Span
from readback.texts.language import Language

_LONGEST_TIMED_WORD = 4  # tokens on average; an ASR with more has timed only its chunks


class Difference(NamedTuple):
    """Tokens of the text, and those that were heard in their place."""

    expected: range
    heard: range


class Witness:
    def __init__(self, asr: str, hearing: Hearing, text: str, language: Language) -> None:
        self.asr, self.hearing = asr, hearing
        self.expected, self.heard = passages(text, hearing.text, language)
        self._edits = list(Levenshtein.opcodes(self.expected.tokens, self.heard.tokens))

    def differences(self, anchor: int = 1) -> Iterator[Difference]:
        """Whatever lies between runs of at least `anchor` equal tokens."""
        expected, heard, differs = 0, 0, False
        for edit in self._edits:
            if edit.tag != "equal":
                differs = True
            elif edit.src_end - edit.src_start >= anchor:
                if differs:
                    yield Difference(range(expected, edit.src_start), range(heard, edit.dest_start))
                expected, heard, differs = edit.src_end, edit.dest_end, False
        if differs:
            ends = len(self.expected.tokens), len(self.heard.tokens)
            yield Difference(range(expected, ends[0]), range(heard, ends[1]))

    def heard_for(self, expected: range) -> range:
        """With anything that was added at either end."""
        if not self._edits:
            return range(0)
        first = self._edits[bisect_left(self._edits, expected.start, key=lambda e: e.src_end)]
        last = self._edits[bisect_right(self._edits, expected.stop, key=lambda e: e.src_start) - 1]
        stop = last.dest_end if last.src_end == expected.stop else carried(expected.stop, last)
        return range(carried(expected.start, first), stop)

    def expected_at(self, offset: int) -> int:
        """The token of the text that is due at an offset in the transcript."""
        heard = self.tokens_in(offset, offset).start
        if heard == len(self.heard.tokens):
            edits = [edit for edit in self._edits if edit.tag != "delete"]
            return edits[-1].src_end if edits else 0
        edit = self._edits[bisect_right(self._edits, heard, key=lambda e: e.dest_end)]
        return min(edit.src_start + heard - edit.dest_start, edit.src_end)

    def tokens_in(self, start: int, end: int) -> range:
        """Those of the transcript that lie between two offsets, wholly or in part."""
        tokens = range(len(self.heard.tokens))

        def offsets(index: int) -> tuple[int, int]:
            return self.heard.offsets(range(index, index + 1))

        first = bisect_right(tokens, start, key=lambda index: offsets(index)[1])
        return range(first, bisect_left(tokens, end, key=lambda index: offsets(index)[0]))

    def offset_at(self, seconds: float) -> int:
        """How far the transcript has come."""
        return int(np.interp(seconds, self._clock[1], self._clock[0]))

    def seconds(self, heard: range) -> Span:
        """An empty run lies between its neighbours, or where the words begin or end."""
        tokens = len(self.heard.tokens)
        start, end = self.heard.offsets(heard)
        if not heard and heard.start < tokens:
            end = self.heard.offsets(range(heard.start, heard.start + 1))[0]
        # Chinese has no spaces, so one offset can end a word and start the next.
        nudge = 0.01 if heard else -0.01
        first, last = self.seconds_at(start + nudge), self.seconds_at(end - nudge)
        return (first, first) if heard.start == tokens else (min(first, last), max(first, last))

    def seconds_at(self, offset: float) -> float:
        return round(float(np.interp(offset, *self._clock)), 2)

    @property
    def times_words(self) -> bool:
        return len(self.hearing.words) * _LONGEST_TIMED_WORD >= len(self.heard.tokens)

    @cached_property
    def word_offsets(self) -> list[int]:
        offsets, reached = [], 0
        for word in self.hearing.words:
            found = self.hearing.text.find(word, reached, reached + len(word) + 8)
            offsets.append(max(found, reached))
            reached = offsets[-1] + len(word)
        return offsets

    @cached_property
    def _clock(self) -> tuple[np.ndarray, np.ndarray]:
        """Offsets in the transcript, and their seconds."""
        words = zip(self.word_offsets, self.hearing.words, strict=True)
        offsets = [offset for start, word in words for offset in (start, start + len(word))]
        seconds = [second for span in self.hearing.word_spans for second in span]
        # Whisper draws a window's last word out to its end, over words that the next one hears.
        return np.array(offsets or [0], float), np.minimum.accumulate(seconds[::-1] or [0.0])[::-1]
