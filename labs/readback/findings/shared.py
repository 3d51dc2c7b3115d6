"""Short errors that every ASR makes alike, which are therefore likely to be the voice's."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import regex
from rapidfuzz.distance import Levenshtein

from readback.config.round import Thresholds
from readback.findings.claim import WEAKEST, Claim
from readback.findings.overlaps import overlapping
from readback.findings.witness import Witness

# With their homophones, which an ASR may write for them.
_NEGATIONS = {
    "en": frozenset(
        "no know not knot never none nun nor neither nothing nobody cannot without".split()
    ),
    "zh": frozenset(["bu", "mei", "bie", "wu", "fei"]),
}
_NEGATES = {"en": regex.compile(""), "zh": regex.compile("[不没沒别別无無非]")}
_NUMERAL = {
    "en": regex.compile(""),
    "zh": regex.compile(r"[\d零一二两兩三四五六七八九十百千万萬亿億]"),
}


def shared_errors(witnesses: Sequence[Witness], thresholds: Thresholds) -> Iterator[list[Claim]]:
    """Each as a claim of every ASR, which is strong if the meaning or a word is lost."""
    if len(witnesses) < 2:
        return
    differences = [(each, found.expected) for each in witnesses for found in each.differences()]
    for group in overlapping(differences, lambda difference: difference[1]):
        if len({witness for witness, _ in group}) < len(witnesses):
            continue
        due = range(min(run.start for _, run in group), max(run.stop for _, run in group))
        claims = [Claim(each, "short_error", due, each.heard_for(due), 0) for each in witnesses]
        expected = witnesses[0].expected.letters(due)
        heard = [claim.witness.heard.letters(claim.heard) for claim in claims]
        apart = max(Levenshtein.distance(*pair) for pair in combinations(heard, 2))
        if (margin := min(Levenshtein.distance(expected, each) for each in heard) - apart) > 0:
            matters = all(map(_changes_meaning, claims)) or margin >= thresholds.shared_letters
            yield [claim._replace(strength=1 if matters else WEAKEST) for claim in claims]


def _changes_meaning(claim: Claim) -> bool:
    expected, heard = claim.witness.expected, claim.witness.heard
    sides = ((expected, claim.expected), (heard, claim.heard))
    negations = [
        sum(side.sounds[i] in _NEGATIONS[side.language] for i in run) for side, run in sides
    ]
    digits = [[side.tokens[i] for i in run if side.tokens[i].isdigit()] for side, run in sides]
    return negations[0] != negations[1] or bool(all(digits) and digits[0] != digits[1])
