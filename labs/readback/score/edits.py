"""Counting the edits between a reference and a hypothesis."""

from typing import NamedTuple

import jiwer

from readback.score.rules import RULES, RulesName
from readback.texts.language import Language

TENTHS = 10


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
    counted = jiwer.process_words(" ".join(reference), " ".join(hypothesis))
    n, tenths = len(reference), [0] * TENTHS
    for chunk in counted.alignments[0]:
        if chunk.type == "insert":
            before = max(chunk.ref_start_idx - 1, 0)
            tenths[before * TENTHS // max(n, 1)] += chunk.hyp_end_idx - chunk.hyp_start_idx
        elif chunk.type != "equal":
            for position in range(chunk.ref_start_idx, chunk.ref_end_idx):
                tenths[position * TENTHS // n] += 1
    return Edits(n, counted.substitutions, counted.deletions, counted.insertions, tenths)
