"""Counting the edits between a reference and a hypothesis."""

from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from readback.score.rules import RULES, RulesName
from readback.texts.language import Language

TENTHS = 10
_KINDS = ("replace", "delete", "insert")


class Edits(NamedTuple):
    n: int  # words or characters in the reference
    s: int
    d: int
    i: int
    errors_by_tenth: list[int]  # of the reference; an insertion goes with the word before it

    def counts(self) -> dict[str, int]:
        return {"n": self.n, "s": self.s, "d": self.d, "i": self.i}


def score(reference: str, hypothesis: str, language: Language, rules: RulesName) -> Edits:
    return count_edits(*RULES[rules].tokeniser(language)(reference, hypothesis))


def count_edits(reference: list[str], hypothesis: list[str]) -> Edits:
    n, tenths, counts = len(reference), [0] * TENTHS, dict.fromkeys(_KINDS, 0)
    for edit in Levenshtein.editops(reference, hypothesis):
        counts[edit.tag] += 1
        tenths[max(edit.src_pos - (edit.tag == "insert"), 0) * TENTHS // max(n, 1)] += 1
    return Edits(n, counts["replace"], counts["delete"], counts["insert"], tenths)
