"""A transcript marked against its text."""

from collections.abc import Iterator
from typing import Literal

from readback.findings.witness import Witness
from readback.texts.language import script_language

Mark = Literal["same", "lost", "instead"]


def marked(witness: Witness) -> list[tuple[Mark, str]]:
    """Without what is `lost`, the parts join to the transcript."""
    return [(mark, part) for mark, part in _parts(witness) if part]


def _parts(witness: Witness) -> Iterator[tuple[Mark, str]]:
    expected, heard = witness.expected, witness.heard
    quoted = written = 0  # one written word can be several tokens, and so in two differences
    for difference in witness.differences():
        start, end = (max(each, written) for each in heard.offsets(difference.heard))
        due, due_end = (max(each, quoted) for each in expected.offsets(difference.expected))
        yield "same", heard.text[written:start]
        yield "lost", expected.text[due:due_end]
        yield "instead", heard.text[start:end]
        quoted, written = due_end, end
    yield "same", heard.text[written:]


def flags(witness: Witness) -> list[str]:
    """Signs that errors may be the recogniser's and not the voice's."""
    hearing, language = witness.hearing, witness.expected.language
    signs = {
        "the ASR hit its own cap": hearing.hit_cap,
        "repetitive": hearing.looped,
        "wrong script": script_language(hearing.text) not in (None, language),
    }
    if language == "zh":
        from readback.score.chinese import simplified

        signs["traditional characters"] = simplified(hearing.text) != hearing.text
    return [sign for sign, seen in signs.items() if seen]
