"""Judging an output by its stops and its findings."""

from collections.abc import Sequence
from typing import NamedTuple

from readback.store.records import Content, Finding, Outcome, Stop

OUTCOME_RULES = 1  # with the findings behind them; a released version never changes its answers

_WORST_FIRST: tuple[Stop, ...] = ("CAP_WITHOUT_EOS", "ABNORMAL", "UNKNOWN", "FIXED_LENGTH", "EOS")


class Judgement(NamedTuple):
    stop: Stop
    content: Content
    outcome: Outcome


def judge(stops: Sequence[Stop], findings: Sequence[Finding]) -> Judgement:
    """`stops` are those of the requests that it uses."""
    stop = min(stops, key=_WORST_FIRST.index)
    heard = {finding.standing for finding in findings if finding.asr}
    content: Content = (
        "faulty" if "confirmed" in heard else "disputed" if "disputed" in heard else "intact"
    )
    if stop == "CAP_WITHOUT_EOS":
        return Judgement(stop, content, "capped")
    if stop == "ABNORMAL" or any(finding.standing == "confirmed" for finding in findings):
        return Judgement(stop, content, "abnormal")
    return Judgement(stop, content, "disputed" if content == "disputed" else "complete")
