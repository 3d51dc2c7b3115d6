"""One audio file through one ASR."""

import re

from readback.adapter import ASR_RATE, Floats, Heard
from readback.audio import Audio
from readback.config.asrs import AsrSettings
from readback.errors import InputError
from readback.store.records import Hearing
from readback.worker.process import Worker, WorkerError
from readback.worker.runtime import runtime_of

# Ten or more of one short stretch in a row; digits aside, since 10000000000 is a number.
_LOOP = re.compile(r"(?!\d{2})(.{1,60}?)\1{9}", re.DOTALL)
_AUDIO_SECONDS_PER_TIMEOUT = 60  # longer audio gets more time in proportion


class Recogniser:
    """An ASR in a worker, which starts only when there is something to hear."""

    def __init__(self, asr: AsrSettings, weights: str, threads: int) -> None:
        self._asr, self._weights, self._threads = asr, weights, threads
        self._worker: Worker | None = None
        self.runtime = runtime_of(asr)

    def hear(self, audio: Audio, language: str) -> Hearing:
        samples = audio.floats(ASR_RATE)
        heard = self._listen(samples, language) if len(samples) else Heard("", 0.0)
        return Hearing(
            text=heard.text.strip(),
            heard_seconds=round(heard.seconds, 3),
            hit_cap=bool(heard.capped_calls),
            capped_calls=list(heard.capped_calls),
            looped=has_looped(heard.text),
            **self.runtime._asdict(),
        )

    def close(self) -> None:
        if self._worker:
            self._worker.close()

    def _listen(self, samples: Floats, language: str) -> Heard:
        self._worker = self._worker or Worker(self._asr, self._weights, self._threads)
        seconds = self._asr.timeout_seconds * max(
            1, len(samples) / ASR_RATE / _AUDIO_SECONDS_PER_TIMEOUT
        )
        try:
            return Heard(**self._worker.ask({"language": language}, seconds, samples)[0])
        except WorkerError as error:
            # An empty transcript would charge the voice for the recogniser's fault.
            raise InputError(
                f"{self._asr.name} failed, and the same command resumes: {error}"
            ) from error


def has_looped(text: str) -> bool:
    return bool(_LOOP.search(text))
