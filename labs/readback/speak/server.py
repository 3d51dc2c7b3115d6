"""Requests to a /v1/audio/speech server, each retry an attempt of its own."""

import threading
import time

from readback.adapter import Prompt
from readback.config.systems.openai import OpenAISettings
from readback.errors import InputError
from readback.speak.caller import ERROR, Attempt, Caller, no_speech, warm_up_for
from readback.speak.speech_api import ServerError, SpeechClient

_FIRST_WAIT_SECONDS = 0.5  # it doubles, where the server names no wait
_LONGEST_OWN_WAIT_SECONDS = 30
_LONGEST_WAIT_SECONDS = 300  # a server that asks for more is not asked again


class ServerCaller(Caller[OpenAISettings]):
    def __init__(self, system: OpenAISettings, weights: str, threads: int) -> None:
        super().__init__(system, weights, threads)
        self._client = SpeechClient(system)
        self._warming = threading.Lock()
        self._warm: set[str] = set()
        self._refusal: InputError | None = None

    def measured_on(self, hardware: str) -> str:
        return f"the server at {self.system.url}, {self.system.concurrency} at a time"

    def timing(self, planned: str) -> str:
        return planned if self.system.concurrency == 1 else "concurrent"

    def attempts(self, prompt: Prompt, text_id: str) -> list[Attempt]:
        with self._warming:
            if not self._refusal and prompt.language not in self._warm:
                self._warm_up(prompt)
            if self._refusal:
                raise self._refusal
        return self._with_retries(prompt)[0]

    def _warm_up(self, prompt: Prompt) -> None:
        """A wrong address, key, model or voice would fail every request, so it stops the round."""
        _, failure = self._with_retries(warm_up_for(prompt))
        if failure and (failure.is_unreachable or not failure.may_pass):
            self._refusal = InputError(f"{self.system.name}: {self.system.endpoint}: {failure}")
        self._warm.add(prompt.language)

    def _with_retries(self, prompt: Prompt) -> tuple[list[Attempt], ServerError | None]:
        """A failed attempt's seconds include the wait after it."""
        attempts: list[Attempt] = []
        while True:
            started = time.perf_counter()
            try:
                speech = self._at_one_rate(self._client.speak(prompt), prompt.language)
                return [*attempts, Attempt(speech, time.perf_counter() - started)], None
            except ServerError as failure:
                wait = self._wait_after(failure, len(attempts))
                time.sleep(wait or 0)
                attempts.append(
                    Attempt(no_speech(f"{ERROR}{failure}"), time.perf_counter() - started)
                )
                if wait is None:
                    return attempts, failure

    def _wait_after(self, failure: ServerError, retries: int) -> float | None:
        """None gives up."""
        if not failure.may_pass or retries >= self.system.retries:
            return None
        if failure.retry_after is None:
            return min(_FIRST_WAIT_SECONDS * 2**retries, _LONGEST_OWN_WAIT_SECONDS)
        return failure.retry_after if failure.retry_after <= _LONGEST_WAIT_SECONDS else None
