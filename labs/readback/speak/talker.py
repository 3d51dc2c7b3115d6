"""The adapter for Readback's own talker."""

from pathlib import Path

import torch

from readback.config.systems import TalkerSettings
from readback.models.talker_voice import TalkerVoice
from readback.models.teacher import SAMPLE_RATE
from readback.speak.speaker import Speaker, Speech
from readback.texts.language import Language


class _Talker:
    sample_rate = SAMPLE_RATE

    def __init__(self, voice: TalkerVoice, settings: TalkerSettings) -> None:
        self._voice, self._settings = voice, settings

    def speak(self, text: str, cap: int | None, seed: int) -> Speech:
        tokens: list[int] = []
        samples = self._voice.say(
            text,
            cap=cap or self._settings.cap,
            temperature=self._settings.temperature,
            seed=seed,
            log=tokens.append,
        )
        return Speech(samples, tokens)


def load(
    settings: TalkerSettings, files: dict[str, Path], language: Language, threads: int
) -> Speaker:
    # Its steps are too small to share out, and one thread sums in one order on any core count.
    torch.set_num_threads(1)
    return _Talker(
        TalkerVoice(files["weights"], files["decoder"], settings.device, threads), settings
    )
