"""Counting the edits between a reference and a hypothesis."""

from itertools import groupby
from typing import NamedTuple

import jiwer

from readback.score.rules import RULES, RulesName
from readback.texts.language import Language


class Edits(NamedTuple):
    n: int  # words or characters in the reference
    s: int
    d: int
    i: int
    longest_gap: int  # the most that one unbroken stretch of errors lost or added


def score(reference: str, hypothesis: str, language: Language, rules: RulesName) -> Edits:
    return count_edits(*RULES[rules].tokeniser(language)(reference, hypothesis))


def count_edits(reference: list[str], hypothesis: list[str]) -> Edits:
    counted = jiwer.process_words(" ".join(reference), " ".join(hypothesis))
    gaps = (
        sum(
            each.ref_end_idx - each.ref_start_idx - each.hyp_end_idx + each.hyp_start_idx
            for each in stretch
        )
        for _, stretch in groupby(counted.alignments[0], lambda chunk: chunk.type == "equal")
    )
    longest_gap = max(map(abs, gaps), default=0)
    return Edits(
        len(reference), counted.substitutions, counted.deletions, counted.insertions, longest_gap
    )
