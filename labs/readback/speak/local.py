"""Requests to a model in a worker, where a crash or a hang costs one request."""

import time
from dataclasses import asdict

from readback.adapter import Prompt, Speech
from readback.config.systems.base import SystemSettings
from readback.errors import InputError
from readback.speak.caller import ERROR, Attempt, Caller, no_speech, warm_up_for
from readback.worker.process import Worker, WorkerError

_CHARACTERS_PER_TIMEOUT = 1000  # a longer text gets more time in proportion


class LocalCaller(Caller[SystemSettings]):
    _worker: Worker | None = None
    _warm: frozenset[str] = frozenset()

    def measured_on(self, hardware: str) -> str:
        return f"{hardware}, {self.threads} CPU thread{'s' * (self.threads > 1)}"

    def attempts(self, prompt: Prompt, text_id: str) -> list[Attempt]:
        worker = self._ready_for(prompt)
        started = time.perf_counter()
        try:
            return [self._ask(worker, prompt)]
        except WorkerError as error:
            self._worker, self._warm = None, frozenset()
            return [Attempt(no_speech(f"{ERROR}{error}"), time.perf_counter() - started)]

    def close(self) -> None:
        if self._worker:
            self._worker.close()

    def _ready_for(self, prompt: Prompt) -> Worker:
        self._worker = self._worker or Worker(self.system, self.weights, self.threads)
        if prompt.language not in self._warm:
            try:
                self._ask(self._worker, warm_up_for(prompt))
            except WorkerError as error:
                raise InputError(
                    f"{self.system.name} failed on its warm-up sentence: {error}"
                ) from error
            self._warm |= {prompt.language}
        return self._worker

    def _ask(self, worker: Worker, prompt: Prompt) -> Attempt:
        seconds = self.system.timeout_seconds * max(1, len(prompt.text) / _CHARACTERS_PER_TIMEOUT)
        reply, samples = worker.ask({"prompt": asdict(prompt)}, seconds)
        speech = self._at_one_rate(Speech(samples, **reply["speech"]), prompt.language)
        return Attempt(speech, reply["seconds"], reply["peak_memory_mb"])
