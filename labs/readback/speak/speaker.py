"""What an adapter's `load(settings, files, language, threads)` returns."""

from dataclasses import dataclass
from typing import Protocol

from readback.audio import Floats


@dataclass(frozen=True)
class Speech:
    samples: Floats  # on the host, so that the device has finished
    tokens: list[int] | None = None  # raw main tokens, EOS among them
    fault: str | None = None  # a forced end, cut input, or whatever else the system reports


class Speaker(Protocol):
    sample_rate: int

    def speak(self, text: str, cap: int | None, seed: int) -> Speech: ...
