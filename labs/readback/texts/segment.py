"""The rules that cut a text into pieces. Pieces always rejoin to the exact text."""

from collections.abc import Iterable, Iterator
from typing import Literal

from readback.texts.boundaries import boundaries
from readback.texts.language import Language, is_sayable
from readback.texts.length import cut_to_length, length

SegmentRule = Literal["punctuation", "packed", "merge-short"]
LIMITS: dict[SegmentRule, dict[Language, int]] = {
    "punctuation": {"en": 20, "zh": 36},
    "packed": {"en": 40, "zh": 72},
    "merge-short": {"en": 20, "zh": 36},
}
SHORTEST: dict[Language, int] = {"en": 5, "zh": 9}


def segment(
    text: str,
    language: Language,
    rule: SegmentRule = "punctuation",
    limit: int | None = None,
    shortest: int | None = None,
) -> list[str]:
    """`punctuation` cuts at every clause, and `merge-short` then joins those that are too short.

    `packed` joins whole sentences up to the limit.
    """
    limit = limit or LIMITS[rule][language]
    if rule == "punctuation":
        return list(_clauses(text, language, limit))
    sentences = _cut(text, (each.offset for each in boundaries(text) if each.ends_sentence))
    parts: list[str] = []
    if rule == "merge-short":
        shortest = shortest or SHORTEST[language]
        for sentence in sentences:  # a fragment stays with its own sentence if it can
            parts += _merge(_clauses(sentence, language, limit), language, shortest)
        merged = _merge(parts, language, shortest)
        return [piece for each in merged for piece in cut_to_length(each, language, limit)]
    for sentence in sentences:
        fits = length(sentence, language) <= limit
        parts += [sentence] if fits else _pack(_clauses(sentence, language, limit), language, limit)
    return _pack(parts, language, limit)


def _clauses(text: str, language: Language, limit: int) -> Iterator[str]:
    for clause in _cut(text, (each.offset for each in boundaries(text))):
        yield from cut_to_length(clause, language, limit)


def _cut(text: str, offsets: Iterable[int]) -> list[str]:
    """A stretch with nothing to say stays with the piece before it, or else the one after."""
    starts, previous = [], 0
    for offset in (*offsets, len(text)):
        if is_sayable(text[previous:offset]):
            starts.append(previous)
        previous = offset
    return [
        text[start:end]
        for start, end in zip([0, *starts[1:]], [*starts[1:], len(text)], strict=True)
    ]


def _merge(parts: Iterable[str], language: Language, shortest: int) -> list[str]:
    """A short part joins the next, and the last joins the one before."""
    pieces = [""]
    for part in parts:
        if length(pieces[-1], language) < shortest:
            pieces[-1] += part
        else:
            pieces.append(part)
    if length(pieces[-1], language) < shortest:
        pieces[-2:] = ["".join(pieces[-2:])]
    return pieces


def _pack(parts: Iterable[str], language: Language, limit: int) -> list[str]:
    pieces: list[str] = []
    for part in parts:
        if pieces and length(pieces[-1] + part, language) <= limit:
            pieces[-1] += part
        else:
            pieces.append(part)
    return pieces
