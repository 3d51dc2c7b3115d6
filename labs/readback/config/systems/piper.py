"""Piper voices."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, ClassVar, Literal

from readback.config.settings import path_or_name
from readback.config.systems.base import VoicedSettings, by_language
from readback.hub import Source, local_file
from readback.texts.language import Language

TEACHER_VOICE = "en_US-ljspeech-medium"

PiperVoice = Annotated[
    str, path_or_name(r"[a-z]+_[A-Z]+-\w+-(x_low|low|medium|high)", TEACHER_VOICE)
]


def piper_voice(voice: str) -> Source:
    if Path(voice).is_absolute():
        return local_file(Path(voice), ".json")
    locale, speaker, quality = voice.split("-")
    file = f"{locale.split('_')[0]}/{locale}/{speaker}/{quality}/{voice}.onnx"
    return Source("rhasspy/piper-voices", (file, f"{file}.json"))


class PiperSettings(VoicedSettings):
    kind: Literal["piper"] = "piper"
    voice: Annotated[dict[Language, PiperVoice], by_language("zh_")]
    device: Literal["cpu"] = "cpu"

    adapter: ClassVar = "readback.speak.piper"
    libraries: ClassVar = ("onnxruntime", "piper-tts", "numpy")
    _LOCATIONS = ("voice",)

    @property
    def sources(self) -> dict[str, Source]:
        return {language: piper_voice(voice) for language, voice in self.voice.items()}

    def verify(self, files: Mapping[str, Path], languages: set[Language]) -> None:
        for language in languages:
            description = Path(f"{files[language]}.json")
            if not description.exists():
                raise ValueError(f"{description} is missing; a Piper voice needs it")
            voice = json.loads(description.read_bytes())
            if voice.get("phoneme_type", "espeak") != "espeak":
                raise ValueError(f"{self.voice[language]} does not use espeak-ng phonemes")
            if (family := voice.get("language", {}).get("family", language)) != language:
                raise ValueError(f"{self.voice[language]} speaks {family}, not {language}")
