"""Weighing the ASRs' claims against each other. Those about one place are one incident."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from readback.config.round import Thresholds
from readback.findings.claim import Claim
from readback.findings.overlaps import overlapping
from readback.findings.runs import runs
from readback.findings.shared import shared_errors
from readback.findings.sound import Loudness, is_invented, wordless
from readback.findings.troubles import troubles
from readback.findings.witness import Witness
from readback.findings.written import may_be_read_as
from readback.store.records import Standing

_ONE_PLACE_WITHIN = 2  # tokens


class Incident(NamedTuple):
    standing: Standing
    claims: list[Claim]


def incidents(
    witnesses: Sequence[Witness], loudness: Loudness, thresholds: Thresholds
) -> Iterator[Incident]:
    claims = []
    for witness in witnesses:
        claims += [*troubles(witness), *wordless(witness, loudness, thresholds)]
        claims += [_excused(claim, loudness) for claim in runs(witness, thresholds)]
    claims = [claim for claim in claims if claim.strength]

    explained: set[int] = set()
    for group in overlapping(claims, lambda claim: claim.expected, _ONE_PLACE_WITHIN):
        if incident := _weighed(group, len(witnesses)):
            yield incident
            if incident.standing == "confirmed" or any(map(_is_the_asrs, incident.claims)):
                explained.update(_touched(group))
    for shared in shared_errors(witnesses, thresholds):
        if explained.isdisjoint(_touched(shared)):
            excused = (_excused(claim, loudness) for claim in shared)
            matters = all(claim.is_strong and not _is_the_asrs(claim) for claim in excused)
            yield Incident("confirmed" if matters else "minor", shared)


def _weighed(group: list[Claim], asrs: int) -> Incident | None:
    def is_unanimous(claims: Iterable[Claim]) -> bool:
        return len({claim.witness for claim in claims}) == asrs

    of_the_voice = [claim for claim in group if not _is_the_asrs(claim)]
    own = [claim for claim in group if claim.kind in ("asr_loop", "asr_cap")]
    repeats = (each for each in group if each.kind in ("asr_loop", "repeated") and each.is_strong)
    if asrs > 1 and is_unanimous(repeats):  # a loop that every ASR hears is none of theirs
        own = [claim for claim in own if claim.kind != "asr_loop"]
    troubled = {claim.witness for claim in own}
    untroubled = [claim for claim in group if claim.witness not in troubled]
    own += [claim for claim in untroubled if claim.kind == "asr_invention" and claim.is_strong]

    sure = {claim.witness for claim in of_the_voice if claim.is_strong}
    # A weak claim is shown only where its ASR has no strong one.
    shown = [
        claim
        for claim in untroubled
        if not _is_the_asrs(claim) and (claim.is_strong or claim.witness not in sure)
    ]
    # Two Whispers can both leave out a short repeat, and then only its time is left to show it.
    is_agreed = asrs > 1 and is_unanimous(each for each in shown if each.kind == "wordless_sound")
    if is_agreed or (sure - troubled and is_unanimous(of_the_voice)):
        return Incident("confirmed", [*shown, *own])
    if sure or (troubled and shown):
        return Incident("disputed", [*shown, *own])
    return Incident("minor", own) if own else None


def _excused(claim: Claim, loudness: Loudness) -> Claim:
    """Words may be the ASR's invention, or a fair reading of a symbol or an abbreviation."""
    if (claim.kind == "repeated" or not claim.expected) and is_invented(claim, loudness):
        return claim._replace(kind="asr_invention")
    text = claim.witness.expected
    if claim.kind != "repeated" and may_be_read_as(text, claim.expected, len(claim.heard)):
        return claim._replace(strength=0)
    return claim


def _is_the_asrs(claim: Claim) -> bool:
    return claim.kind.startswith("asr_")


def _touched(claims: list[Claim]) -> set[int]:
    runs = (run for claim in claims for run in (claim.expected, claim.explains) if run is not None)
    return {index for run in runs for index in range(run.start, run.stop + 1)}
