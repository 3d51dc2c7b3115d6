"""The adapter for Qwen3-TTS CustomVoice, through the official qwen-tts package."""

import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from readback.adapter import BatchSpeaker, Prompt, Setup, Speech
from readback.speak.qwen_decoding import decode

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
        self._talker = self._model.model.talker
        self._official = self._talker.generate

    def speak(self, prompt: Prompt) -> Speech:
        def generate(**asked: Any) -> tuple[Any, list[list[int]]]:
            generated = self._official(**asked)
            return generated, generated.sequences.tolist()

        torch.manual_seed(prompt.seed)
        return self._speak([prompt], generate)[0]

    def speak_batch(self, prompts: Sequence[Prompt]) -> list[Speech]:
        def generate(**asked: Any) -> tuple[Any, list[list[int]]]:
            caps = [each.cap or self._settings.cap for each in prompts]
            codes = decode(self._talker, asked, [each.seed for each in prompts], caps)
            return _as_generated(codes, asked["eos_token_id"]), [c[:, 0].tolist() for c in codes]

        return self._speak(prompts, generate)

    def _speak(
        self, prompts: Sequence[Prompt], generate: Callable[..., tuple[Any, list[list[int]]]]
    ) -> list[Speech]:
        """The codes that the package returns have lost their EOS, and one frame at the cap too."""
        settings, texts = self._settings, [each.text for each in prompts]
        for mark in self._model.processor.tokenizer.get_added_vocab():
            if any(mark in text for text in texts):
                raise ValueError(
                    f"the model would take {mark} for a control token, and not for text"
                )
        tokens: list[list[int]] = []

        def generate_and_log(**asked: Any) -> Any:
            generated, tokens[:] = generate(**asked)
            return generated

        self._talker.generate = generate_and_log
        samples_tokens = prompts[0].must_sample or not settings.greedy
        waveforms, rate = self._model.generate_custom_voice(
            texts,
            [settings.voice[each.language] for each in prompts],
            [_LANGUAGES[each.language] for each in prompts],
            max_new_tokens=prompts[0].cap,
            do_sample=samples_tokens,
            subtalker_dosample=samples_tokens,
            **{name: getattr(settings, name) for name in _PASSED_ON},
        )
        return [Speech(each, rate, raw) for each, raw in zip(waveforms, tokens, strict=True)]


def _as_generated(codes: list[Tensor], eos: int) -> SimpleNamespace:
    """Where the official model looks for each step's codes: beside states that it then drops."""
    frames = pad_sequence([each[:-1] for each in codes], padding_value=eos)
    state = (torch.zeros(len(codes), 1, 1),)
    return SimpleNamespace(hidden_states=[(state, None), *((state, each) for each in frames)])


def load(setup: Setup["QwenTtsSettings"]) -> BatchSpeaker:
    return _Qwen(setup)
