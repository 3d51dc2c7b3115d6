"""English scoring rules: a reference and a hypothesis to their words."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from readback.score.english_numbers import spell_numbers, tidy_numbers
from readback.score.times import with_times_of
from readback.score.whisper_normaliser import normaliser_maker
from readback.texts.language import is_sayable, nfkc

_REMEMBERED_TEXTS = 65_536  # each ASR, route and seed has the text again, and so do the findings
_AS_HEARD = str.maketrans(
    {**dict.fromkeys("’‘ʼ", "'"), **dict.fromkeys("()[]<>", " "), "&": " and "}
)


def standard(reference: str, hypothesis: str) -> tuple[list[str], list[str]]:
    return _as_written(reference).split(), _as_written(hypothesis).split()


def numbers(reference: str, hypothesis: str) -> tuple[list[str], list[str]]:
    return _with_numbers(nfkc(reference), nfkc(hypothesis), keep_fillers=False)


def spoken(reference: str, hypothesis: str) -> tuple[list[str], list[str]]:
    reference, hypothesis = (nfkc(text).translate(_AS_HEARD) for text in (reference, hypothesis))
    expected, heard = _with_numbers(reference, hypothesis, keep_fillers=True)
    # The normaliser can leave a lone "." or "%", which nobody hears.
    return list(filter(is_sayable, expected)), list(filter(is_sayable, heard))


def _with_numbers(
    reference: str, hypothesis: str, *, keep_fillers: bool
) -> tuple[list[str], list[str]]:
    texts = (reference, with_times_of(reference, hypothesis))
    expected, heard = (_as_said(text, keep_fillers).split() for text in texts)
    return expected, heard


@lru_cache(_REMEMBERED_TEXTS)
def _as_written(text: str) -> str:
    return _plain_normaliser()(nfkc(text))


@lru_cache(_REMEMBERED_TEXTS)
def _as_said(text: str, keep_fillers: bool) -> str:
    return tidy_numbers(_number_normaliser(keep_fillers=keep_fillers)(spell_numbers(text)))


@cache
def _plain_normaliser() -> Callable[[str], str]:
    return normaliser_maker()()


@cache
def _number_normaliser(*, keep_fillers: bool) -> Callable[[str], str]:
    normaliser = normaliser_maker()()
    # Left as "one", 1 would lose its sign: $1, 1% and 1 would all be equal.
    respell = normaliser.standardize_spellings
    normaliser.standardize_spellings = lambda text: respell(re.sub(r"\bone\b", "1", text))
    if keep_fillers:
        normaliser.ignore_patterns = re.compile(r"\A(?!)")
    return normaliser
