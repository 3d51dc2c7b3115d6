"""Requests to a model in a worker, where a crash or a hang costs one request."""

import time
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np

from readback.adapter import Prompt, Speech
from readback.config.systems.base import SystemSettings
from readback.errors import InputError
from readback.speak.caller import ERROR, Attempt, BatchError, Caller, no_speech, warm_up_for
from readback.worker.process import Worker, WorkerError

_CHARACTERS_PER_TIMEOUT = 1000  # a longer text gets more time in proportion


class LocalCaller(Caller[SystemSettings]):
    _worker: Worker | None = None
    _warm: frozenset[str] = frozenset()

    def measured_on(self, hardware: str) -> str:
        return f"{hardware}, {self.threads} CPU thread{'s' * (self.threads > 1)}"

    def attempts(self, prompt: Prompt, text_id: str) -> list[Attempt]:
        return self._attempts([prompt], is_batch=False)

    def together(self, prompts: Sequence[Prompt]) -> list[Attempt]:
        return [
            each._replace(seconds=None, batch_size=len(prompts), batch_seconds=each.seconds)
            for each in self._attempts(prompts, is_batch=True)
        ]

    def close(self) -> None:
        if self._worker:
            self._worker.close()

    def _attempts(self, prompts: Sequence[Prompt], *, is_batch: bool) -> list[Attempt]:
        worker = self._ready_for(prompts[0], is_batch)
        started = time.perf_counter()
        try:
            return self._ask(worker, prompts, is_batch)
        except WorkerError as error:
            self._worker, self._warm = None, frozenset()
            if len(prompts) > 1:
                raise BatchError(error) from error
            return [Attempt(no_speech(f"{ERROR}{error}"), time.perf_counter() - started)]

    def _ready_for(self, prompt: Prompt, is_batch: bool) -> Worker:
        self._worker = self._worker or Worker(self.system, self.weights, self.threads)
        if prompt.language not in self._warm:
            try:
                self._ask(self._worker, [warm_up_for(prompt)], is_batch)
            except WorkerError as error:
                raise InputError(
                    f"{self.system.name} failed on its warm-up sentence: {error}"
                ) from error
            self._warm |= {prompt.language}
        return self._worker

    def _ask(self, worker: Worker, prompts: Sequence[Prompt], is_batch: bool) -> list[Attempt]:
        characters = sum(len(each.text) for each in prompts)
        seconds = self.system.timeout_seconds * max(1, characters / _CHARACTERS_PER_TIMEOUT)
        asked = {"prompts": [asdict(each) for each in prompts], "is_batch": is_batch}
        reply, samples = worker.ask(asked, seconds)
        parts = np.split(samples, np.cumsum(reply["lengths"])[:-1])
        return [
            Attempt(
                self._at_one_rate(Speech(part, **fields), prompts[0].language),
                reply["seconds"],
                reply["peak_memory_mb"],
            )
            for part, fields in zip(parts, reply["speeches"], strict=True)
        ]
