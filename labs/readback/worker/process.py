"""Readback's side of a worker."""

import multiprocessing
import signal
import subprocess
from typing import Any, NoReturn

from filelock import FileLock
from platformdirs import user_cache_path

from readback.adapter import ASR_RATE, Floats
from readback.config.settings import ModelSettings
from readback.errors import InputError
from readback.startup import worker_environment
from readback.worker.runtime import command, interpreter
from readback.worker.serve import NO_SAMPLES, Message, receive, send

_LOADING_SECONDS = 1800
_STANDARD_ERROR = 2
_ASKS_THAT_COMPILE = 2  # loading, and the first answer
_AUDIO_SECONDS_PER_TIMEOUT = 60  # longer audio gets more time in proportion


class WorkerError(Exception):
    """The model raised, crashed or hung, and its worker is gone."""


class Worker:
    def __init__(self, model: ModelSettings, weights: str, threads: int) -> None:
        files = {part: str(file) for part, file in model.fetch().items()}
        self._compiling = _ASKS_THAT_COMPILE if "librosa" in model.libraries else 0
        self._connection, theirs = multiprocessing.Pipe()
        with theirs:
            self._process = subprocess.Popen(
                command(interpreter(model), "readback.worker.serve", str(theirs.fileno())),
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=_STANDARD_ERROR,
                env=worker_environment(),
            )
        setup = {
            "settings": model.model_dump(mode="json"),
            "files": files,
            "weights": weights,
            "threads": threads,
        }
        try:
            self.ask({"adapter": model.adapter, **setup}, _LOADING_SECONDS)
        except WorkerError as error:
            raise InputError(f"{model.name} could not be loaded: {error}") from error

    def ask(self, fields: dict[str, Any], seconds: float, samples: Floats = NO_SAMPLES) -> Message:
        if not self._compiling:
            return self._ask(fields, seconds, samples)
        # librosa compiles itself at first use, and two workers at once would corrupt its cache.
        self._compiling -= 1
        with FileLock(user_cache_path("readback", ensure_exists=True) / "librosa.lock"):
            return self._ask(fields, seconds, samples)

    def _ask(self, fields: dict[str, Any], seconds: float, samples: Floats) -> Message:
        try:
            send(self._connection, fields, samples)
            if not self._connection.poll(seconds):
                self._fail(f"no answer in {seconds:g} s")
            reply, samples = receive(self._connection)
        except (EOFError, OSError):
            self._fail(f"the worker {self._ending()}")
        if "error" in reply:
            self._fail(reply["error"])
        return reply, samples

    def close(self) -> None:
        self._connection.close()
        self._process.kill()
        self._process.wait()

    def _fail(self, reason: str) -> NoReturn:
        self.close()
        raise WorkerError(reason)

    def _ending(self) -> str:
        try:
            status = self._process.wait(5)
        except subprocess.TimeoutExpired:
            return "hung up"
        if status < 0:
            return f"died: {signal.strsignal(-status)}"
        return f"exited with status {status}"


class OnDemand:
    """The worker of a model that judges audio, which starts only when there is some to judge."""

    def __init__(self, model: ModelSettings, weights: str, threads: int) -> None:
        self._model, self._weights, self._threads = model, weights, threads
        self._worker: Worker | None = None

    def ask(self, fields: dict[str, Any], samples: Floats) -> dict[str, Any]:
        self._worker = self._worker or Worker(self._model, self._weights, self._threads)
        share = max(1, len(samples) / ASR_RATE / _AUDIO_SECONDS_PER_TIMEOUT)
        try:
            return self._worker.ask(fields, self._model.timeout_seconds * share, samples)[0]
        except WorkerError as error:
            # An empty answer would charge the voice for its judge's fault.
            raise InputError(
                f"{self._model.name} failed, and the same command resumes: {error}"
            ) from error

    def close(self) -> None:
        if self._worker:
            self._worker.close()
