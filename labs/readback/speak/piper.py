"""The adapter for Piper voices."""

from readback.adapter import Prompt, Setup, Speaker, Speech
from readback.models.piper_voice import SeededPiper


class _Piper:
    def __init__(self, setup: Setup[object]) -> None:
        self._voices = {
            language: SeededPiper(file, setup.threads) for language, file in setup.files.items()
        }

    def speak(self, prompt: Prompt) -> Speech:
        voice = self._voices[prompt.language]
        return Speech(voice.say(prompt.text, prompt.seed), voice.sample_rate)


def load(setup: Setup[object]) -> Speaker:
    return _Piper(setup)
