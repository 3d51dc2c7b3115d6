"""One audio file through one ASR."""

import re
from typing import NamedTuple, Protocol

from readback.audio import Audio, Floats
from readback.store.records import Hearing
from readback.texts.language import Language

ASR_RATE = 16_000

# Ten or more of one short stretch in a row; digits aside, since 10000000000 is a number.
_LOOP = re.compile(r"(?!\d{2})(.{1,60}?)\1{9}", re.DOTALL)


class Heard(NamedTuple):
    text: str
    seconds: float  # of the audio that reached the model
    hit_cap: bool = False


class Listener(Protocol):
    """What an adapter's `load(settings, files, threads)` returns."""

    def listen(self, samples: Floats, language: Language) -> Heard:
        """Mono samples at ASR_RATE, of any length above zero."""


def hear(audio: Audio, language: Language, listener: Listener, hardware: str) -> Hearing:
    samples = audio.floats(ASR_RATE)
    heard = listener.listen(samples, language) if len(samples) else Heard("", 0.0)
    return Hearing(
        text=heard.text.strip(),
        heard_seconds=round(heard.seconds, 3),
        hit_cap=heard.hit_cap,
        looped=bool(_LOOP.search(heard.text)),
        hardware=hardware,
    )
