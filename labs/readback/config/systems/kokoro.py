"""Kokoro, as ONNX."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from readback.config.settings import ExistingFolder, HubModel, Name
from readback.config.systems.base import VoicedSettings, by_language
from readback.hub import Source
from readback.texts.language import Language


class KokoroSettings(VoicedSettings):
    kind: Literal["kokoro"] = "kokoro"
    model: HubModel
    revision: str | None = None
    voice: Annotated[dict[Language, Name], by_language("zf_", "zm_")]
    voices: ExistingFolder | None = None  # of <voice>.bin, in place of the model's own
    speed: float = Field(1.0, ge=0.25, le=4)
    device: Literal["cpu"] = "cpu"

    adapter: ClassVar = "readback.speak.kokoro"
    libraries: ClassVar = (
        "onnxruntime",
        "piper-tts",
        "misaki",
        "jieba",
        "pypinyin",
        "cn2an",
        "numpy",
    )
    samples: ClassVar = False
    environment = "kokoro"
    _LOCATIONS = ("model", "revision", "voices")

    @property
    def sources(self) -> dict[str, Source]:
        location, inside = (str(self.voices), "") if self.voices else (self.model, "voices/")
        mend = "set `voices` to a folder that has it"
        return {
            "model": Source(self.model, ("onnx/model.onnx", "tokenizer.json"), self.revision),
            **{
                key: Source(location, (f"{inside}{voice}.bin",), self.revision, mend)
                for key, voice in self.voice.items()
            },
        }
