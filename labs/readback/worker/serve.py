"""The worker's side: load one model, then answer for it. Only numpy and the model's own packages.

A message either way is a JSON object and then float32 samples.
"""

import importlib
import json
import math
import sys
import time
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from readback.adapter import Floats, Measured, Prompt, Setup
from readback.keys import without_keys
from readback.machine import peak_memory_mb
from readback.startup import rare_collections
from readback.strategy import Strategy

Message = tuple[dict[str, Any], Floats]

NO_SAMPLES: Floats = np.zeros(0, np.float32)


def send(connection: Connection, fields: dict[str, Any], samples: Floats = NO_SAMPLES) -> None:
    header, body = json.dumps(fields).encode(), np.ascontiguousarray(samples, np.float32)
    connection.send_bytes(header)
    connection.send_bytes(body.view(np.uint8).data)


def receive(connection: Connection) -> Message:
    return json.loads(connection.recv_bytes()), np.frombuffer(
        connection.recv_bytes(), np.float32
    ).copy()


def main() -> None:
    connection = Connection(int(sys.argv[1]))
    with suppress(EOFError, ConnectionError, KeyboardInterrupt):  # the run has ended
        _serve(connection)


def _serve(connection: Connection) -> None:
    """The first error ends the worker, since it may have left the model or the GPU unusable."""
    model = device = None
    while True:
        fields, samples = receive(connection)
        try:
            if model is None:
                model, device = _load(**fields), fields["settings"]["device"]
                send(connection, {})
            elif "prompts" in fields:
                send(connection, *_speak(model, str(device), **fields))
            elif "reference_from" in fields:
                measured = model.measure(*np.split(samples, [fields["reference_from"]]))
                send(connection, {"measured": _defined(measured)})
            else:
                send(connection, model.listen(samples, fields["language"])._asdict())
        except Exception as error:
            sys.stderr.write(without_keys(traceback.format_exc()))
            frame = traceback.extract_tb(error.__traceback__)[-1]
            place = f"{Path(frame.filename).name}:{frame.lineno}"
            send(connection, {"error": without_keys(f"{type(error).__name__} at {place}: {error}")})
            return


def _speak(model: Any, device: str, prompts: list[dict[str, Any]], is_batch: bool) -> Message:
    asked = [_prompt(**each) for each in prompts]
    started = time.perf_counter()
    speeches = model.speak_batch(asked) if is_batch else [model.speak(*asked)]
    reply = {
        "seconds": time.perf_counter() - started,
        "peak_memory_mb": peak_memory_mb(device),
        "speeches": [
            {key: value for key, value in vars(each).items() if key != "samples"}
            for each in speeches
        ],
        "lengths": [len(each.samples) for each in speeches],
    }
    return reply, np.concatenate([each.samples for each in speeches])


def _defined(measured: Measured) -> Measured:
    if isinstance(measured, str):
        return measured
    return {name: float(value) for name, value in measured.items() if math.isfinite(value)}


def _prompt(strategy: dict[str, Any] | None, **fields: Any) -> Prompt:
    return Prompt(**fields, strategy=Strategy(**strategy) if strategy else None)


def _load(
    adapter: str, settings: dict[str, Any], files: dict[str, str], weights: str, threads: int
) -> Any:
    paths = {part: Path(file) for part, file in files.items()}
    with rare_collections():
        return importlib.import_module(adapter).load(
            Setup(SimpleNamespace(**settings), paths, weights, threads)
        )
