"""What makes a system's requests: a worker, a server's client, or a reader of recordings."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Generic, NamedTuple, TypeVar

import numpy as np
import soxr

from readback.adapter import Prompt, Speech
from readback.config.systems.base import SystemSettings

ERROR = "error: "  # opens the fault of a call that failed, which may pass and so is never kept

System = TypeVar("System", bound=SystemSettings)

_WARM_UP = {"en": "This warms the model up.", "zh": "先让模型热身。"}
_WARM_UP_CAP = 32
_RATE_OF_NO_AUDIO = 24_000


class Attempt(NamedTuple):
    speech: Speech
    seconds: float | None
    peak_memory_mb: int | None = None
    cap: int | None = None  # where the system, and not the route, says what it was
    batch_size: int | None = None
    batch_seconds: float | None = None


class BatchError(Exception):
    """A batch failed as a whole, and smaller ones may not."""

    @property
    def is_out_of_memory(self) -> bool:
        """By torch's word, or by the signal with which Linux frees memory."""
        return any(sign in str(self) for sign in ("out of memory", "MemoryError", "died: Killed"))


class Caller(ABC, Generic[System]):
    """Making one is cheap; nothing loads or connects before the first request."""

    def __init__(self, system: System, weights: str, threads: int) -> None:
        self.system, self.weights, self.threads = system, weights, threads
        self._rates: dict[str, int] = {}

    @abstractmethod
    def measured_on(self, hardware: str) -> str:
        """What its seconds are seconds of, given this machine's hardware."""

    def timing(self, planned: str) -> str:
        """The mode that its seconds were taken in, which is the round's unless it has its own."""
        return planned

    @abstractmethod
    def attempts(self, prompt: Prompt, text_id: str) -> list[Attempt]:
        """The last is the one to use. Raises InputError only if no request could ever succeed."""

    def together(self, prompts: Sequence[Prompt]) -> list[Attempt]:
        """One attempt at each, for a system that `batches`."""
        raise NotImplementedError

    def close(self) -> None:
        pass

    def _at_one_rate(self, speech: Speech, language: str) -> Speech:
        """Pieces must share a rate to be joined, so a language keeps the first that it had."""
        if not len(speech.samples):
            return speech
        rate = self._rates.setdefault(language, speech.sample_rate)
        if rate == speech.sample_rate:
            return speech
        samples = soxr.resample(speech.samples, speech.sample_rate, rate)
        return replace(speech, samples=samples, sample_rate=rate)


def warm_up_for(prompt: Prompt) -> Prompt:
    return replace(prompt, text=_WARM_UP[prompt.language], cap=prompt.cap and _WARM_UP_CAP, seed=0)


def no_speech(fault: str) -> Speech:
    return Speech(np.zeros(0, np.float32), _RATE_OF_NO_AUDIO, fault=fault)
