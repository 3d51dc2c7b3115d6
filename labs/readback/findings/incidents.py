"""Weighing the ASRs' claims against each other. Those about one place are one incident."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from readback.config.round import Thresholds
from readback.findings.claim import WEAKEST, Claim
from readback.findings.overlaps import overlapping
from readback.findings.runs import runs
from readback.findings.shared import shared_errors
from readback.findings.sound import Loudness, is_invented, wordless
from readback.findings.witness import Witness
from readback.findings.written import unspelt_characters
from readback.listen.loops import LOOP
from readback.store.records import Standing

_ONE_PLACE_WITHIN = 2  # tokens
_ADDING = ("extra_speech", "repeated")
_OF_THE_ASR = ("asr_loop", "asr_cap")


class Incident(NamedTuple):
    standing: Standing
    claims: list[Claim]


def incidents(
    witnesses: Sequence[Witness], loudness: Loudness, thresholds: Thresholds
) -> Iterator[Incident]:
    claims = []
    for witness in witnesses:
        claims += [*_troubles(witness), *wordless(witness, loudness, thresholds)]
        for claim in runs(witness, thresholds):
            is_own = claim.kind in _ADDING and is_invented(claim, loudness)
            claims.append(claim._replace(kind="asr_invention") if is_own else _excused(claim))

    explained: set[int] = set()
    for group in overlapping(claims, lambda claim: claim.expected, _ONE_PLACE_WITHIN):
        if incident := _weighed(group, witnesses):
            yield incident
            is_troubled = any(claim.kind in _OF_THE_ASR for claim in incident.claims)
            if incident.standing == "confirmed" or is_troubled:
                explained.update(_touched(group))
    for shared in shared_errors(witnesses, thresholds):
        matters = all(_excused(claim).strength >= 1 for claim in shared)
        incident = Incident("confirmed" if matters else "minor", shared)
        if explained.isdisjoint(_touched(shared)):
            yield incident


def _weighed(group: list[Claim], witnesses: Sequence[Witness]) -> Incident | None:
    own = [claim for claim in group if claim.kind in _OF_THE_ASR]
    # A loop that every ASR hears is none of theirs.
    repeats = (
        each for each in group if each.kind in ("asr_loop", "repeated") and each.strength >= 1
    )
    if len({each.witness for each in repeats}) == len(witnesses) > 1:
        own = [claim for claim in own if claim.kind != "asr_loop"]
    troubled = {claim.witness for claim in own}
    inventions = [claim for claim in group if claim.kind == "asr_invention" and claim.strength >= 1]
    of_the_voice = [claim for claim in group if not claim.kind.startswith("asr_")]
    strong = [claim for claim in of_the_voice if claim.strength >= 1]
    own += [claim for claim in inventions if claim.witness not in troubled]
    if not strong:
        has_looped = any(claim.kind == "asr_loop" for claim in own)
        return Incident("disputed" if has_looped else "minor", own) if own else None

    trusted = [claim for claim in of_the_voice if claim.witness not in troubled]
    is_sure = any(claim.strength >= 1 for claim in trusted)
    is_shared = len({claim.witness for claim in of_the_voice}) == len(witnesses)
    # A weak claim is shown only where its ASR has no strong one.
    sure = {claim.witness for claim in strong}
    shown = [each for each in trusted if each.strength >= 1 or each.witness not in sure]
    return Incident("confirmed" if is_sure and is_shared else "disputed", [*shown, *own])


def _excused(claim: Claim) -> Claim:
    """Weakened, if what was heard may be a fair reading of a symbol or an abbreviation."""
    is_fair = claim.kind != "repeated" and 0 < len(claim.heard) <= unspelt_characters(
        claim.witness.expected, claim.expected
    )
    return claim._replace(strength=WEAKEST) if is_fair else claim


def _troubles(witness: Witness) -> Iterator[Claim]:
    """Where the ASR's own decoder went wrong, and the words that it may have cost."""
    hearing, tokens = witness.hearing, len(witness.expected.tokens)

    def up_to(start: int, end: int) -> range:
        first = witness.expected_at(start)
        stop = tokens if end >= len(hearing.text) else witness.expected_at(end)
        return range(first, max(first, stop))

    for loop in LOOP.finditer(hearing.text) if hearing.looped else ():
        due, heard = up_to(*loop.span()), witness.tokens_in(*loop.span())
        if witness.heard.letters(heard) not in witness.expected.letters(
            due
        ):  # else it is the text's
            seconds = witness.seconds_at(loop.start()), witness.seconds_at(loop.end())
            yield Claim(witness, "asr_loop", due, heard, 1, seconds)
    for start, end in hearing.capped_spans:
        offset = witness.offset_at(end)
        after = up_to(offset, offset + 1)
        due = range(max(after.start - 1, 0), after.stop)
        yield Claim(witness, "asr_cap", due, range(0), 1, (start, end))


def _touched(claims: list[Claim]) -> set[int]:
    runs = (run for claim in claims for run in (claim.expected, claim.explains) if run is not None)
    return {index for run in runs for index in range(run.start, run.stop + 1)}
