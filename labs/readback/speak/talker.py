"""The adapter for Readback's own talker."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import torch

from readback.adapter import BatchSpeaker, Prompt, Setup, Speech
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
        return self.speak_batch([prompt])[0]

    def speak_batch(self, prompts: Sequence[Prompt]) -> list[Speech]:
        readings = self._voice.read(
            [each.text for each in prompts],
            [each.seed for each in prompts],
            cap=prompts[0].cap or self._settings.cap,
            temperature=self._settings.temperature or prompts[0].must_sample * _RETRY_TEMPERATURE,
        )
        return [
            Speech(self._voice.render(codes), SAMPLE_RATE, tokens) for tokens, codes in readings
        ]


def load(setup: Setup["TalkerSettings"]) -> BatchSpeaker:
    return _Talker(setup)
