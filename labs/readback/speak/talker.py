"""The adapter for Readback's own talker."""

from typing import TYPE_CHECKING

import torch

from readback.adapter import Prompt, Setup, Speaker, Speech
from readback.models.talker_voice import TalkerVoice
from readback.models.teacher import SAMPLE_RATE

if TYPE_CHECKING:
    from readback.config.systems.talker import TalkerSettings

_RETRY_TEMPERATURE = 0.7


class _Talker:
    def __init__(self, setup: Setup["TalkerSettings"]) -> None:
        # Its steps are too small to share out, and one thread sums in one order on any core count.
        torch.set_num_threads(1)
        self._settings, files = setup.settings, setup.files
        self._voice = TalkerVoice(
            files["weights"], files["decoder"], self._settings.device, setup.threads
        )

    def speak(self, prompt: Prompt) -> Speech:
        tokens: list[int] = []
        temperature = self._settings.temperature or prompt.must_sample * _RETRY_TEMPERATURE
        samples = self._voice.say(
            prompt.text,
            cap=prompt.cap or self._settings.cap,
            temperature=temperature,
            seed=prompt.seed,
            log=tokens.append,
        )
        return Speech(samples, SAMPLE_RATE, tokens)


def load(setup: Setup["TalkerSettings"]) -> Speaker:
    return _Talker(setup)
