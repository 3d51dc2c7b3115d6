"""The adapter for Piper voices."""

from pathlib import Path

from readback.config.systems import PiperSettings
from readback.models.piper_voice import SeededPiper
from readback.speak.speaker import Speaker, Speech
from readback.texts.language import Language


class _Piper:
    def __init__(self, voice: SeededPiper) -> None:
        self._voice, self.sample_rate = voice, voice.sample_rate

    def speak(self, text: str, cap: int | None, seed: int) -> Speech:
        return Speech(self._voice.say(text, seed))


def load(
    settings: PiperSettings, files: dict[str, Path], language: Language, threads: int
) -> Speaker:
    return _Piper(SeededPiper(files[language], threads))
