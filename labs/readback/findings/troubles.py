"""Where an ASR's own decoder went wrong, and the words of the text that this may have cost."""

from collections.abc import Iterator

from readback.findings.claim import Claim
from readback.findings.witness import Witness
from readback.listen.loops import LOOP


def troubles(witness: Witness) -> Iterator[Claim]:
    hearing = witness.hearing
    for loop in LOOP.finditer(hearing.text) if hearing.looped else ():
        due, heard = _due(witness, *loop.span()), witness.tokens_in(*loop.span())
        is_in_the_text = witness.heard.letters(heard) in witness.expected.letters(due)
        if not is_in_the_text:
            seconds = witness.seconds_at(loop.start()), witness.seconds_at(loop.end())
            yield Claim(witness, "asr_loop", due, heard, 1, seconds)
    for start, end in hearing.capped_spans:
        offset = witness.offset_at(end)
        after = _due(witness, offset, offset + 1)
        due = range(max(after.start - 1, 0), after.stop)
        yield Claim(witness, "asr_cap", due, range(0), 1, (start, end))


def _due(witness: Witness, start: int, end: int) -> range:
    """Between two offsets in the transcript. At its end, all the rest is due."""
    first, is_last = witness.expected_at(start), end >= len(witness.hearing.text)
    stop = len(witness.expected.tokens) if is_last else witness.expected_at(end)
    return range(first, max(first, stop))
