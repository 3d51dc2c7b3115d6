"""wav2vec2 with greedy CTC decoding. It has no language model, so it cannot invent or loop."""

import math
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import torch
from transformers import Wav2Vec2ForCTC, Wav2Vec2Processor
from transformers.utils import logging

from readback.adapter import ASR_RATE, Floats, Heard, Listener, Setup

if TYPE_CHECKING:
    from readback.config.asrs import Wav2vec2Settings

# Attention is quadratic, so long audio goes in chunks, each with context that is then dropped.
_CHUNK_SECONDS = 16
_CONTEXT_SECONDS = 2
_SHORTEST = ASR_RATE // 10  # samples; the convolutions need 400


class _Wav2vec2:
    def __init__(self, folder: Path, device: str) -> None:
        self._processor = Wav2Vec2Processor.from_pretrained(folder)
        self._model = Wav2Vec2ForCTC.from_pretrained(folder, use_safetensors=True).to(device).eval()

    @torch.inference_mode()
    def listen(self, samples: Floats, language: str) -> Heard:
        hop, context = self._model.config.inputs_to_logits_ratio, _CONTEXT_SECONDS * ASR_RATE
        chunks = math.ceil(len(samples) / (_CHUNK_SECONDS * ASR_RATE))
        size = math.ceil(len(samples) / chunks / hop) * hop
        ids: list[int] = []
        heard = 0
        for start in range(0, len(samples), size):
            lead = min(start, context)
            ids += self._best_ids(samples[start - lead : start + size + context])[
                lead // hop : (lead + size) // hop
            ]
            heard += len(samples[start : start + size])
        decoded = self._processor.decode(ids, output_word_offsets=True)
        step = hop / ASR_RATE
        words = [
            (word["word"], int(word["start_offset"]) * step, int(word["end_offset"]) * step)
            for word in decoded["word_offsets"]
        ]
        return Heard(decoded["text"], heard / ASR_RATE, words=words)

    def _best_ids(self, samples: Floats) -> list[int]:
        padded = np.pad(samples, (0, max(0, _SHORTEST - len(samples))))
        inputs = self._processor(padded, sampling_rate=ASR_RATE, return_tensors="pt").input_values
        return self._model(inputs.to(self._model.device)).logits[0].argmax(-1).tolist()


def load(setup: Setup["Wav2vec2Settings"]) -> Listener:
    torch.set_num_threads(setup.threads)
    logging.disable_progress_bar()
    logging.set_verbosity_error()  # it reports a mask embedding that only training uses
    return _Wav2vec2(setup.files["model"].parent, setup.settings.device)
