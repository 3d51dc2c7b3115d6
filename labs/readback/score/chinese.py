"""Chinese scoring rules: a reference and a hypothesis to their characters."""

import unicodedata
from functools import cache
from typing import Any

from opencc import OpenCC
from pypinyin import Style, lazy_pinyin

from readback.score.chinese_numbers import spell_numbers
from readback.score.times import with_times_of
from readback.texts.language import nfkc


def standard(reference: str, hypothesis: str) -> tuple[list[str], list[str]]:
    return _characters(nfkc(reference)), _characters(nfkc(hypothesis))


def numbers(reference: str, hypothesis: str) -> tuple[list[str], list[str]]:
    reference, hypothesis = nfkc(reference), nfkc(hypothesis)
    texts = (reference, with_times_of(reference, hypothesis))
    expected, heard = (_characters(spell_numbers(text)) for text in texts)
    return expected, heard


def spoken(reference: str, hypothesis: str) -> tuple[list[str], list[str]]:
    """Syllables with their tones."""
    sides = numbers(simplified(nfkc(reference)), simplified(nfkc(hypothesis)))
    expected, heard = map(_syllables, sides)
    # A character's reading is guessed from its neighbours, so an error beside it could change the
    # guess. A character that the reference has therefore keeps one of the reference's readings.
    readings: dict[str, list[str]] = {}
    for character, syllable in expected:
        readings.setdefault(character, []).append(syllable)
    return [syllable for _, syllable in expected], [
        syllable if syllable in (known := readings.get(character, [syllable])) else known[0]
        for character, syllable in heard
    ]


def simplified(text: str) -> str:
    return _simplifier().convert(text)


def _syllables(side: list[str]) -> list[tuple[str, str]]:
    characters = "".join(side).lower()
    syllables = lazy_pinyin(characters, Style.TONE3, errors=_one_by_one)
    return list(zip(characters, syllables, strict=True))


def _one_by_one(without_pinyin: str) -> Any:
    return list(without_pinyin)


def _characters(text: str) -> list[str]:
    return [
        each
        for each in text
        if not each.isspace() and not unicodedata.category(each).startswith("P")
    ]


@cache
def _simplifier() -> OpenCC:
    return OpenCC("t2s")
