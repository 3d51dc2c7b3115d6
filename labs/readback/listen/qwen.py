"""Qwen3-ASR through the official qwen-asr package, with its raw output."""

from typing import TYPE_CHECKING, Any

import torch
from qwen_asr import Qwen3ASRModel

from readback.adapter import ASR_RATE, Floats, Heard, Listener, Setup
from readback.listen.pauses import cut_at_pauses, timed_chunks

if TYPE_CHECKING:
    from readback.config.asrs import QwenAsrSettings

_LANGUAGES = {"en": "English", "zh": "Chinese"}
_END_TOKENS = (151_645, 151_643)
_FRAMES_PER_SECOND = 100
# The package would send 20 minutes at once, which no cap of 512 tokens can write down.
_CHUNK_SECONDS = 90


class _Qwen:
    def __init__(self, setup: Setup["QwenAsrSettings"]) -> None:
        torch.set_num_threads(setup.threads)
        settings = setup.settings
        self._model = Qwen3ASRModel.from_pretrained(
            str(setup.files["model"].parent),
            max_new_tokens=settings.max_new_tokens,
            device_map=settings.device,
            dtype=torch.bfloat16 if settings.device == "cuda" else torch.float32,
        )
        self._calls: list[tuple[str, float, bool]] = []  # text, seconds, and whether it hit the cap
        inner = self._model.model
        self._generate, inner.generate = inner.generate, self._generate_and_log

    def listen(self, samples: Floats, language: str) -> Heard:
        self._calls.clear()
        chunks = list(cut_at_pauses(samples, _CHUNK_SECONDS))
        for chunk in chunks:
            self._model.transcribe((chunk, ASR_RATE), language=_LANGUAGES[language])
        texts, seconds, caps = zip(*self._calls, strict=True)
        timed = timed_chunks(texts, chunks)
        return Heard(
            (" " if language == "en" else "").join(texts),
            min(sum(seconds), len(samples) / ASR_RATE),
            [call for call, is_capped in enumerate(caps) if is_capped],
            [start for _, start, _ in timed],
            timed,
        )

    def _generate_and_log(self, **inputs: Any) -> Any:
        """`transcribe` collapses loops and says nothing of its cap, so its text is not used."""
        generated = self._generate(**inputs, do_sample=False)
        tokens = generated.sequences[0, inputs["input_ids"].shape[1] :].tolist()
        text = self._model.processor.decode(
            tokens, skip_special_tokens=True, clean_up_tokenization_spaces=False
        )
        # A chunk's last frame is dropped if it is not whole.
        seconds = (int(inputs["feature_attention_mask"].sum()) + 1) / _FRAMES_PER_SECOND
        self._calls.append((text, seconds, tokens[-1] not in _END_TOKENS))
        return generated


def load(setup: Setup["QwenAsrSettings"]) -> Listener:
    return _Qwen(setup)
