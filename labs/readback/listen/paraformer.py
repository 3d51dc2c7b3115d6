"""Paraformer through FunASR. It is not autoregressive, so it has no cap to hit."""

from typing import TYPE_CHECKING

import numpy as np
from funasr import AutoModel

from readback.adapter import ASR_RATE, Floats, Heard, Listener, Setup
from readback.listen.pauses import cut_at_pauses, timed_chunks

if TYPE_CHECKING:
    from readback.config.asrs import ParaformerSettings

_CHUNK_SECONDS = 30
_SHORTEST = ASR_RATE // 10  # samples


class _Paraformer:
    def __init__(self, setup: Setup["ParaformerSettings"]) -> None:
        self._model = AutoModel(
            model=str(setup.files["model"].parent),
            hub="hf",
            device=setup.settings.device,
            ncpu=setup.threads,
            frontend_conf={"dither": 0.0},  # its default adds random noise
            trust_remote_code=False,
            disable_update=True,  # else it asks PyPI at every start
            disable_pbar=True,
        )

    def listen(self, samples: Floats, language: str) -> Heard:
        chunks = list(cut_at_pauses(samples, _CHUNK_SECONDS))
        padded = (np.pad(chunk, (0, max(0, _SHORTEST - len(chunk)))) for chunk in chunks)
        texts = [
            " ".join(result["text"] for result in self._model.generate(input=chunk, fs=ASR_RATE))
            for chunk in padded
        ]
        seconds = sum(map(len, chunks)) / ASR_RATE
        return Heard(" ".join(texts), seconds, words=timed_chunks(texts, chunks))


def load(setup: Setup["ParaformerSettings"]) -> Listener:
    return _Paraformer(setup)
