"""Every finding in one recording, each with its words, its piece and its seconds."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from readback.config.round import Thresholds
from readback.findings.claim import Claim
from readback.findings.incidents import incidents
from readback.findings.sound import Loudness
from readback.findings.witness import Witness
from readback.store.records import Finding, FindingKind, Hearing, Span, Standing, Waveform
from readback.texts.language import Language

_Fields = dict[str, Any]


def examine(
    text: str,
    language: Language,
    hearings: Mapping[str, Hearing],
    waveform: Waveform,
    pieces: Sequence[Span],
    thresholds: Thresholds,
) -> list[Finding]:
    """In order of time. `pieces` are where each lies in the recording, which the last one ends."""
    witnesses = [Witness(asr, hearing, text, language) for asr, hearing in hearings.items()]
    clock = next((each for each in witnesses if each.times_words), witnesses[0])
    found = [
        [_of_claim(claim, clock) | {"standing": standing} for claim in claims]
        for standing, claims in incidents(witnesses, Loudness(waveform, pieces[-1][1]), thresholds)
    ]
    for kind, standing, seconds in _of_waveform(waveform, pieces, thresholds):
        start, end = (clock.expected_at(clock.offset_at(each)) for each in seconds)
        due = range(start, max(start, end) if kind == "clipping" else start)
        place = _of_claim(Claim(clock, kind, due, range(0), 1, seconds), clock)
        found.append([place | {"standing": standing, "asr": None}])
    found.sort(key=lambda incident: min(each["start_seconds"] for each in incident))
    starts = [start for start, _ in pieces]

    def piece_of(finding: _Fields) -> int:
        middle = (finding["start_seconds"] + finding["end_seconds"]) / 2
        return max(bisect_right(starts, middle) - 1, 0)

    return [
        Finding(**finding, incident=number, piece=piece_of(finding))
        for number, incident in enumerate(found)
        for finding in incident
    ]


def _of_claim(claim: Claim, clock: Witness) -> _Fields:
    witness = claim.witness
    if claim.seconds:
        start, end = claim.seconds
    elif witness.times_words:
        start, end = witness.seconds(claim.heard)
    else:
        start, end = clock.seconds(clock.heard_for(claim.expected))
    text_start, text_end = witness.expected.offsets(claim.expected)
    return {
        "kind": claim.kind,
        "asr": witness.asr,
        "expected": witness.expected.quote(claim.expected),
        "heard": witness.heard.quote(claim.heard),
        "text_start": text_start,
        "text_end": text_end,
        "start_seconds": round(start, 2),
        "end_seconds": round(end, 2),
    }


def _of_waveform(
    waveform: Waveform, pieces: Sequence[Span], thresholds: Thresholds
) -> Iterator[tuple[FindingKind, Standing, Span]]:
    pauses = waveform.pauses[:-1] if waveform.tail_seconds else waveform.pauses
    ends = [end for _, end in pieces[:-1]]
    gap = pieces[1][0] - pieces[0][1] if ends else 0
    for start, end in pauses:
        # The zeros that a route puts between pieces are not the voice's.
        joins = bisect_right(ends, end) - bisect_right(ends, start - gap)
        if end - start - joins * gap >= thresholds.pause_seconds:
            yield "quiet_gap", "confirmed", (start, end)
    if waveform.pauses and waveform.tail_seconds >= thresholds.tail_seconds:
        yield "quiet_tail", "confirmed", waveform.pauses[-1]
    for span in waveform.clipping:
        yield "clipping", "minor", span
