"""How long a piece is, and where to cut one that is too long."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterator

import regex

from readback.texts.boundaries import ADDRESS, NUMBER, OPENERS, TITLES
from readback.texts.language import Language, is_sayable

_WORD = re.compile(r"\S+")  # `re` and `str.split` agree on what a space is
_CHINESE_UNIT = regex.compile(
    rf"[{regex.escape(OPENERS)}$¥￥€£]{{0,8}}+"
    rf"(?:{ADDRESS}"
    rf"|(?:[-−+]?(?:{NUMBER})|\p{{Latin}})(?:{NUMBER}|[-.'’_@/&]?[\p{{Latin}}\d])*+(?:[%％]|[万亿点时分秒年月日]\d*)*+"
    r"|(?:百分之)?[零〇一二两三四五六七八九十百千万亿点]++分?"
    r"|[\p{L}\p{N}]\p{M}*)"
)
_HALF_OF_DAY = regex.compile(r"(?i)[ap]\.?m\b")
_PAUSES = ":：、—–\n"
_PAUSE_WORTH = 0.3  # of the limit: how far from even pieces a cut may move to fall on a pause
_BOUND = -1000.0  # the worth of a cut between words that belong together


def length(piece: str, language: Language) -> int:
    """Words in English, characters in Chinese."""
    return len(piece.split()) if language == "en" else len(piece)


def cut_to_length(piece: str, language: Language, limit: int) -> Iterator[str]:
    """Near-even parts within the limit. Only an unbreakable word can make a part exceed it."""
    total = length(piece, language)
    if total <= limit:
        yield piece
        return
    # Each place is (length before it, its offset, what a cut there is worth).
    places = list((_english_places if language == "en" else _chinese_places)(piece))[1:]
    lengths = [place[0] for place in places]
    done, start = 0, 0
    while total - done > limit and (first := bisect_right(lengths, done)) < len(places):
        even = done + (total - done) / math.ceil((total - done) / limit)
        within = places[first : max(first + 1, bisect_right(lengths, done + limit))]
        done, end, _ = min(within, key=lambda place: abs(place[0] - even) / limit - place[2])
        yield piece[start:end]
        start = end
    yield piece[start:]


def _english_places(piece: str) -> Iterator[tuple[int, int, float]]:
    before, before_end = "", 0
    for count, word in enumerate(_WORD.finditer(piece)):
        if is_sayable(word[0]):
            abbreviated = before.endswith(".") or before in TITLES
            if abbreviated or (
                before[-1:].isdigit() and (_HALF_OF_DAY.match(word[0]) or word[0][0].isdigit())
            ):
                yield count, word.start(), _BOUND
            else:
                yield count, word.start(), _worth(piece[max(before_end - 1, 0) : word.start()])
        before, before_end = word[0], word.end()


def _chinese_places(piece: str) -> Iterator[tuple[int, int, float]]:
    before_end = 0
    for unit in _CHINESE_UNIT.finditer(piece):
        yield unit.start(), unit.start(), _worth(piece[before_end : unit.start()])
        before_end = unit.end()


def _worth(between: str) -> float:
    return _PAUSE_WORTH if any(pause in between for pause in _PAUSES) else 0.0
