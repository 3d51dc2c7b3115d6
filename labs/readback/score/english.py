"""English scoring rules: a reference and a hypothesis to their words."""

import re
from collections.abc import Callable
from functools import cache

from readback.score.english_numbers import spell_numbers, tidy_numbers
from readback.score.times import with_times_of
from readback.score.whisper_normaliser import normaliser_class
from readback.texts.language import is_sayable, nfkc

_AS_HEARD = str.maketrans(
    {**dict.fromkeys("’‘ʼ", "'"), **dict.fromkeys("()[]<>", " "), "&": " and "}
)


def standard(reference: str, hypothesis: str) -> tuple[list[str], list[str]]:
    normalise = _plain_normaliser()
    return normalise(nfkc(reference)).split(), normalise(nfkc(hypothesis)).split()


def numbers(reference: str, hypothesis: str) -> tuple[list[str], list[str]]:
    return _with_numbers(nfkc(reference), nfkc(hypothesis), _number_normaliser(keep_fillers=False))


def spoken(reference: str, hypothesis: str) -> tuple[list[str], list[str]]:
    reference, hypothesis = (nfkc(text).translate(_AS_HEARD) for text in (reference, hypothesis))
    expected, heard = _with_numbers(reference, hypothesis, _number_normaliser(keep_fillers=True))
    # The normaliser can leave a lone "." or "%", which nobody hears.
    return list(filter(is_sayable, expected)), list(filter(is_sayable, heard))


def _with_numbers(
    reference: str, hypothesis: str, normalise: Callable[[str], str]
) -> tuple[list[str], list[str]]:
    expected, heard = (
        tidy_numbers(normalise(spell_numbers(text))).split()
        for text in (reference, with_times_of(reference, hypothesis))
    )
    return expected, heard


@cache
def _plain_normaliser() -> Callable[[str], str]:
    return normaliser_class()()


@cache
def _number_normaliser(*, keep_fillers: bool) -> Callable[[str], str]:
    normaliser = normaliser_class()()
    # Left as "one", 1 would lose its sign: $1, 1% and 1 would all be equal.
    respell = normaliser.standardize_spellings
    normaliser.standardize_spellings = lambda text: respell(re.sub(r"\bone\b", "1", text))
    if keep_fillers:
        normaliser.ignore_patterns = re.compile(r"\A(?!)")
    return normaliser
