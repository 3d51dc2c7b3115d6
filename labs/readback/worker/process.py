"""Readback's side of a worker."""

import multiprocessing
import signal
import subprocess
from typing import Any, NoReturn

from readback.adapter import Floats
from readback.config.settings import ModelSettings
from readback.errors import InputError
from readback.worker.runtime import command, interpreter
from readback.worker.serve import NO_SAMPLES, Message, receive, send

_LOADING_SECONDS = 1800
_STANDARD_ERROR = 2


class WorkerError(Exception):
    """The model raised, crashed or hung, and its worker is gone."""


class Worker:
    def __init__(self, model: ModelSettings, weights: str, threads: int) -> None:
        files = {part: str(file) for part, file in model.fetch().items()}
        self._connection, theirs = multiprocessing.Pipe()
        with theirs:
            self._process = subprocess.Popen(
                command(interpreter(model), "readback.worker.serve", str(theirs.fileno())),
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=_STANDARD_ERROR,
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
