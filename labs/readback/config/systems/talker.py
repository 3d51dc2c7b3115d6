"""Readback's own talker, and its codec alone."""

from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar, Literal

from pydantic import Field
from safetensors import SafetensorError

from readback.config.settings import ExistingFile
from readback.config.systems.base import Cap, SystemSettings
from readback.config.systems.piper import TEACHER_VOICE, PiperVoice, piper_voice
from readback.hub import Source, local_file
from readback.models.weights import read_shape
from readback.texts.language import Language


class _OnTalkerWeights(SystemSettings):
    weights: ExistingFile
    decoder: PiperVoice = TEACHER_VOICE

    libraries: ClassVar = ("torch", "onnxruntime", "piper-tts", "numpy")
    _LOCATIONS = ("weights", "decoder")

    @property
    def sources(self) -> dict[str, Source]:
        return {"weights": local_file(self.weights), "decoder": piper_voice(self.decoder)}

    def knows(self, language: Language) -> bool:
        return language == "en"

    def verify(self, files: Mapping[str, Path], languages: set[Language]) -> None:
        self._codes()

    def _codes(self) -> int:
        try:
            return read_shape(self.weights)["codes"]
        except (SafetensorError, KeyError, TypeError) as error:
            raise ValueError(f"{self.weights} is not a talker's weights") from error


class TalkerSettings(_OnTalkerWeights):
    kind: Literal["talker"] = "talker"
    temperature: float = Field(0.7, ge=0)  # 0 is greedy
    cap: Cap = 2048

    adapter: ClassVar = "readback.speak.talker"
    batches: ClassVar = True
    natural_stop: ClassVar = "EOS"

    @property
    def own_cap(self) -> int:
        return self.cap

    @property
    def samples(self) -> bool:
        return self.temperature > 0

    def end_token(self) -> int:
        return self._codes()


class CodecSettings(_OnTalkerWeights):
    """The teacher's own reading through the talker's codec, or past it."""

    kind: Literal["codec"] = "codec"
    quantise: bool = True
    device: Literal["cpu"] = "cpu"

    adapter: ClassVar = "readback.speak.codec"
    samples: ClassVar = False
