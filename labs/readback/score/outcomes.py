"""Judging an output by its stops, its tail and its transcripts."""

from collections.abc import Sequence

from readback.config.round import Thresholds
from readback.store.records import Content, Joined, Outcome, Output, Score, Stop
from readback.texts.language import Language

OUTCOME_RULES = 1  # a released version never changes its answers

_WORST_FIRST: tuple[Stop, ...] = ("CAP_WITHOUT_EOS", "ABNORMAL", "UNKNOWN", "FIXED_LENGTH", "EOS")


def judge(
    joined: Joined, stops: Sequence[Stop], scores: Sequence[Score], thresholds: Thresholds
) -> Output:
    """`stops` are those of the requests that it uses; `scores` has one for each ASR."""
    stop = min(stops, key=_WORST_FIRST.index)
    faults = [_finds_fault(score, joined.language, thresholds) for score in scores]
    content: Content = "faulty" if all(faults) else "disputed" if any(faults) else "intact"
    outcome: Outcome
    if stop == "CAP_WITHOUT_EOS":
        outcome = "capped"
    elif (
        stop == "ABNORMAL" or content == "faulty" or joined.tail_seconds >= thresholds.tail_seconds
    ):
        outcome = "abnormal"
    else:
        outcome = "disputed" if content == "disputed" else "complete"
    return Output(**vars(joined) | {"stop": stop, "content": content, "outcome": outcome})


def _finds_fault(score: Score, language: Language, thresholds: Thresholds) -> bool:
    if score.longest_gap >= thresholds.gap[language]:
        return True
    # With no reference left after normalising, nothing shows that the text was said.
    return not score.n or score.s + score.d + score.i > thresholds.error_rate * score.n
