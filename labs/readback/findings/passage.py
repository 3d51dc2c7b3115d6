"""A text or a transcript as the tokens that are compared, each with its place in what was written.

They are those of the `spoken` rules, whatever a round scores by, since the thresholds were frozen
on these. An English number is split up, so that it weighs about as much as the words said for it.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import regex
from rapidfuzz.distance import Levenshtein, Opcode

from readback.score.rules import RULES
from readback.texts.language import Language

_LETTERS = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*"  # with accents that are written apart
_WORD = {
    "en": regex.compile(rf"[$€£]?{_LETTERS}(?:(?:['’]|(?<=\d)[.,:](?=\d)){_LETTERS})*%?|&"),
    "zh": regex.compile(r"\d+(?:[.,:]\d+)*%?|\p{Latin}+|[\p{L}\p{N}]"),
}
_PART_OF_A_NUMBER = re.compile(r"0+|\d|\D+")
_SAID = dict(enumerate("oh one two three four five six seven eight nine".split()))
_SOUNDS = {str(digit): said for digit, said in _SAID.items()} | {
    "00": "hundred", ".": "point", "%": "percent", "$": "dollars", "£": "pounds", "€": "euros",
}  # fmt: skip
_LATIN_LETTERS_PER_CHARACTER = 3


@dataclass(frozen=True)
class Passage:
    text: str
    language: Language
    tokens: list[str]

    @cached_property
    def sounds(self) -> list[str]:
        """Each token in letters: English as it is spelt, and Chinese as pinyin without tones."""
        if self.language == "zh":
            return [token.rstrip("1234") for token in self.tokens]
        return [
            "thousand" if token.startswith("000") else _SOUNDS.get(token, token)
            for token in self.tokens
        ]

    @cached_property
    def is_in_capitals(self) -> bool:
        return self.text.isupper()

    @cached_property
    def whole_size(self) -> float:
        return self.size(range(len(self.tokens)))

    def letters(self, run: range) -> str:
        return "".join(self.sounds[run.start : run.stop])

    def size(self, run: range) -> float:
        """In words or characters. Chinese makes a token of each Latin letter."""
        if self.language == "en":
            return len(run)
        latin = sum(len(self.tokens[index]) == 1 for index in run)
        return len(run) - latin + latin / _LATIN_LETTERS_PER_CHARACTER

    def offsets(self, run: range) -> tuple[int, int]:
        """Of a run in the text. An empty run lies at the end of the token before it."""
        if run:
            return self._offsets[run.start][0], self._offsets[run.stop - 1][1]
        point = self._offsets[run.start - 1][1] if run.start else 0
        return point, point

    def whole_words(self, run: range) -> range:
        """Widened, where it starts or ends inside a number or a contraction."""
        start, stop, offsets = run.start, run.stop, self._offsets
        while 0 < start < len(offsets) and offsets[start - 1] == offsets[start]:
            start -= 1
        while 0 < stop < len(offsets) and offsets[stop - 1] == offsets[stop]:
            stop += 1
        return range(start, stop)

    def quote(self, run: range) -> str:
        return self.text[slice(*self.offsets(run))]

    @cached_property
    def _offsets(self) -> list[tuple[int, int]]:
        """The normalisers keep no places, so the tokens are matched with each word's own."""
        known, alone, places = set(self.tokens), [], []
        for word in _WORD[self.language].finditer(self.text):
            lower = word[0].lower()
            tokens = [lower] if lower in known else _tokens_of(word[0], self.language)
            alone += tokens
            places += [word.span()] * len(tokens)
        places = places or [(0, len(self.text))]
        offsets = []
        for edit in Levenshtein.opcodes(self.tokens, alone):
            for index in range(edit.src_start, edit.src_end):
                offsets.append(places[min(carried(index, edit), len(places) - 1)])
        return offsets


def passages(text: str, transcript: str, language: Language) -> tuple[Passage, Passage]:
    expected, heard = RULES["spoken"].tokeniser(language)(text, transcript)
    if language == "en":
        expected, heard = list(_split(expected)), list(_split(heard))
    return Passage(text, language, expected), Passage(transcript, language, heard)


def carried(index: int, edit: Opcode) -> int:
    """The index on an edit's other side that lies as far through it."""
    through = (index - edit.src_start) * (edit.dest_end - edit.dest_start)
    return edit.dest_start + through // max(edit.src_end - edit.src_start, 1)


@lru_cache(maxsize=65_536)
def _tokens_of(word: str, language: Language) -> list[str]:
    return passages(word, "", language)[0].tokens


def _split(tokens: Sequence[str]) -> Iterator[str]:
    for token in tokens:
        yield from (token,) if token.isalpha() else _PART_OF_A_NUMBER.findall(token)
