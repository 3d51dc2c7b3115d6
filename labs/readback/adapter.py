"""What passes between Readback and a model. It needs only numpy, so any interpreter can load it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Protocol, SupportsFloat, TypeVar

import numpy as np
from numpy.typing import NDArray

from readback.strategy import Strategy

if TYPE_CHECKING:
    from readback.texts.language import Language

ASR_RATE = 16_000
SPOKEN_FRAME, END_FRAME = 0, 1  # the main tokens of a block flow model

Floats = NDArray[np.float32]
Measured = Mapping[str, SupportsFloat] | str  # quantities, NaN where undefined; or why not
TimedText = tuple[str, float, float]  # with the seconds at which it starts and ends
Settings = TypeVar("Settings")


@dataclass(frozen=True)
class Setup(Generic[Settings]):
    """What an adapter's `load` is given."""

    settings: Settings  # in a worker, its fields as JSON values and none of its methods
    files: dict[str, Path]  # the main file of each of the model's sources
    weights: str  # their digest
    threads: int


@dataclass(frozen=True)
class Prompt:
    text: str
    language: "Language"
    cap: int | None = None  # main steps, EOS among them
    seed: int = 0
    reference_audio: str | None = None  # a path, for a system that clones voices
    reference_text: str | None = None
    strategy: Strategy | None = None  # for a block flow model
    must_sample: bool = False  # on a retry, where greedy decoding would only fail again


@dataclass(frozen=True)
class Speech:
    samples: Floats  # mono, and on the host, so that the device has finished
    sample_rate: int
    tokens: list[int] | None = None  # raw main tokens, EOS among them
    fault: str | None = None  # a forced end, cut input, or whatever else the system reports
    blocks: list[dict[str, Any]] | None = None  # each solve, as the fields of `tcdbi.Block`


class Heard(NamedTuple):
    text: str
    seconds: float  # of the audio that reached the model
    capped_calls: Sequence[int] = ()  # of its decoder, counted from 0
    call_starts: Sequence[float] = (0.0,)  # in seconds
    words: Sequence[TimedText] = ()  # or longer stretches, from a model that cannot time words


class Speaker(Protocol):
    def speak(self, prompt: Prompt) -> Speech: ...


class BatchSpeaker(Speaker, Protocol):
    def speak_batch(self, prompts: Sequence[Prompt]) -> list[Speech]:
        """They share a route and a language, and all are retries or none is."""


class Listener(Protocol):
    def listen(self, samples: Floats, language: str) -> Heard:
        """Mono samples at ASR_RATE, of any length above zero."""


class Gauge(Protocol):
    def measure(self, samples: Floats, reference: Floats) -> Measured:
        """Both mono at ASR_RATE. The reference is empty for a measure that needs none."""
