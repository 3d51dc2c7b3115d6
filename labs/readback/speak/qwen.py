"""The adapter for Qwen3-TTS CustomVoice, through the official qwen-tts package."""

import sys
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from typing import TYPE_CHECKING, Any

import torch

from readback.adapter import Prompt, Setup, Speaker, Speech

if TYPE_CHECKING:
    from readback.config.systems.qwen import QwenTtsSettings

_LANGUAGES = {"en": "English", "zh": "Chinese"}
_PASSED_ON = (
    "instruct", "repetition_penalty", "temperature", "top_k", "top_p",
    "subtalker_temperature", "subtalker_top_k", "subtalker_top_p",
)  # fmt: skip


def import_qwen_tts() -> Any:
    """Only its 25 Hz tokenizer uses torchaudio, whose wheels will not load beside a CPU torch."""
    for name in ("torchaudio", "torchaudio.compliance", "torchaudio.compliance.kaldi"):
        sys.modules.setdefault(name, module_from_spec(ModuleSpec(name, None)))
    import qwen_tts

    return qwen_tts


class _Qwen:
    def __init__(self, setup: Setup["QwenTtsSettings"]) -> None:
        torch.set_num_threads(setup.threads)
        self._settings = settings = setup.settings
        self._model = import_qwen_tts().Qwen3TTSModel.from_pretrained(
            str(setup.files["model"].parent),
            device_map=settings.device,
            dtype=getattr(torch, settings.dtype),
            attn_implementation="sdpa",
        )
        self._tokens: list[int] = []
        talker = self._model.model.talker
        self._generate, talker.generate = talker.generate, self._generate_and_log

    def speak(self, prompt: Prompt) -> Speech:
        settings = self._settings
        if marks := [
            mark
            for mark in self._model.processor.tokenizer.get_added_vocab()
            if mark in prompt.text
        ]:
            raise ValueError(
                f"the model would take {marks[0]} for a control token, and not for text"
            )
        samples_tokens = prompt.must_sample or not settings.greedy
        torch.manual_seed(prompt.seed)
        (samples,), rate = self._model.generate_custom_voice(
            prompt.text,
            settings.voice[prompt.language],
            _LANGUAGES[prompt.language],
            max_new_tokens=prompt.cap,
            do_sample=samples_tokens,
            subtalker_dosample=samples_tokens,
            **{name: getattr(settings, name) for name in _PASSED_ON},
        )
        return Speech(samples, rate, self._tokens)

    def _generate_and_log(self, **arguments: Any) -> Any:
        """The codes that the package returns have lost their EOS, and one frame at the cap too."""
        generated = self._generate(**arguments)
        self._tokens = generated.sequences[0].tolist()
        return generated


def load(setup: Setup["QwenTtsSettings"]) -> Speaker:
    return _Qwen(setup)
