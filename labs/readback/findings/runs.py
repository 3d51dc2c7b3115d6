"""Runs of words that a transcript lacks, adds or replaces.

A weak recogniser's mistakes sound like the text: it splits, joins and misspells words. So runs are
measured in letters, by what must be taken from one side to leave it most like the other.
"""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate

from rapidfuzz.distance import Levenshtein

from readback.config.round import Thresholds
from readback.findings.claim import WEAKEST, Claim
from readback.findings.passage import Passage
from readback.findings.witness import Difference, Witness
from readback.store.records import FindingKind

_ANCHOR = 3  # equal tokens in a row; fewer may match by chance inside a run
_LETTER_COST = 0.3  # of taking one out, so that a run is no longer than it has to be
_EDGE_WORTH = 2.0  # in letters: speech stops early more often than it skips to its last word
_WIDEST_SEARCH = 100  # tokens
_FURTHEST_COPY = 20  # tokens
_ALIKE = 0.6


def runs(witness: Witness, thresholds: Thresholds) -> Iterator[Claim]:
    for difference in witness.differences(_ANCHOR):
        claim = _claim(witness, difference, thresholds)
        if claim.strength >= WEAKEST:
            yield claim._replace(explains=difference.expected)


def _claim(witness: Witness, difference: Difference, thresholds: Thresholds) -> Claim:
    expected, heard = witness.expected, witness.heard
    due, said = difference
    # A text that is shorter than a threshold is at fault if all of it is.
    whole = max(expected.whole_size, 1)
    gap, replaced = (
        thresholds.gap[expected.language],
        min(thresholds.replaced[expected.language], whole),
    )
    is_loss = len(expected.letters(due)) > len(heard.letters(said))
    if is_loss:
        run, similarity = _surplus(expected, due, heard.letters(said))
        strength, in_place = expected.size(run) / min(gap, whole), heard.size(said)
    else:
        run, similarity = _surplus(heard, said, expected.letters(due))
        strength, in_place = heard.size(run) / gap, expected.size(due)
    if similarity < thresholds.similarity and in_place >= WEAKEST * replaced:
        return Claim(witness, "wrong_words", due, said, max(strength, in_place / replaced))
    return (_lost if is_loss else _added)(witness, difference, run, strength)


def _surplus(passage: Passage, within: range, other: str) -> tuple[range, float]:
    """The run that `within` is best without, and how like the other side the rest is."""
    letters = passage.letters(within)
    offsets = [0, *accumulate(map(len, passage.sounds[within.start : within.stop]))]
    surplus = len(letters) - len(other)
    starts = range(bisect_left(offsets, len(other)) + 1)
    runs = [(0, 0)]
    for start in starts if len(starts) <= _WIDEST_SEARCH else (0, starts[-1]):
        stop = bisect_left(offsets, offsets[start] + surplus)
        runs += [(start, each) for each in range(stop - 2, stop + 2) if start < each < len(offsets)]

    def rest(run: tuple[int, int]) -> str:
        return letters[: offsets[run[0]]] + letters[offsets[run[1]] :]

    def cost(run: tuple[int, int]) -> float:
        start, stop = run
        at_edge = start < stop and (
            within.start + start == 0 or within.start + stop == len(passage.tokens)
        )
        taken = offsets[stop] - offsets[start]
        return Levenshtein.distance(rest(run), other) + _LETTER_COST * taken - _EDGE_WORTH * at_edge

    best = min(runs, key=cost)
    return within[slice(*best)], Levenshtein.normalized_similarity(rest(best), other)


def kind_of_loss(text: Passage, run: range) -> FindingKind:
    if run.stop == len(text.tokens):
        return "missing_end"
    return "skipped" if run.start else "missing_start"


def _lost(witness: Witness, difference: Difference, run: range, strength: float) -> Claim:
    expected, heard = witness.expected, witness.heard
    kind, at = (
        kind_of_loss(expected, run),
        _counterpart(expected, difference.expected, run, heard, difference.heard),
    )
    at = {"missing_start": 0, "missing_end": len(heard.tokens)}.get(kind, at)
    return Claim(witness, kind, run, range(at, at), strength)


def _added(witness: Witness, difference: Difference, run: range, strength: float) -> Claim:
    heard, expected, size = witness.heard, witness.expected, len(run)
    at = _counterpart(heard, difference.heard, run, expected, difference.expected)

    def echoes(start: int) -> float:
        before, copy = range(max(start - size, 0), start), range(start, start + size)
        return Levenshtein.normalized_similarity(heard.letters(before), heard.letters(copy))

    # An alignment may cut a doubled passage anywhere. The finding is its second copy.
    reach = min(size, _FURTHEST_COPY)
    starts = range(max(run.start - reach, 0), min(run.start + reach, len(heard.tokens) - size) + 1)
    start = max([*starts, min(run.stop, len(heard.tokens) - size)], key=echoes)
    if echoes(start) >= _ALIKE:
        at = min(max(at + start - run.start, 0), len(expected.tokens))
        copied = range(max(at - size, 0), at)
        return Claim(witness, "repeated", copied, range(start, start + size), strength)
    nearby = set(expected.tokens[max(at - size, 0) : at + size])
    is_echo = sum(heard.tokens[index] in nearby for index in run) >= _ALIKE * size
    return Claim(witness, "repeated" if is_echo else "extra_speech", range(at, at), run, strength)


def _counterpart(passage: Passage, within: range, run: range, other: Passage, theirs: range) -> int:
    """The place among `theirs` that has as many letters before it as the run has."""
    before = len(passage.letters(range(within.start, run.start)))
    offsets = [0, *accumulate(map(len, other.sounds[theirs.start : theirs.stop]))]
    return theirs.start + min(range(len(offsets)), key=lambda index: abs(offsets[index] - before))
