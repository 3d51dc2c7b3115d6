"""Qwen3-TTS CustomVoice."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from readback.config.settings import Device, HubModel
from readback.config.systems.base import EVERY_LANGUAGE, Cap, VoicedSettings
from readback.hub import Source
from readback.texts.language import Language

_FILES = ("config.json", "*.json", "*.txt", "*.safetensors", "speech_tokenizer/*")
_SAMPLING = (
    "temperature",
    "top_k",
    "top_p",
    "subtalker_temperature",
    "subtalker_top_k",
    "subtalker_top_p",
)

Share = Annotated[float, Field(gt=0, le=1)]


class QwenTtsSettings(VoicedSettings):
    kind: Literal["qwen3-tts"] = "qwen3-tts"
    model: HubModel
    revision: str | None = None
    voice: Annotated[dict[Language, str], EVERY_LANGUAGE] = Field({"en": "Ryan", "zh": "Vivian"})
    instruct: str | None = None
    device: Device = "cuda"
    dtype: Literal["bfloat16", "float32"] = "bfloat16"
    cap: Cap = 2048
    greedy: bool = False
    # None leaves a setting to the checkpoint's generation_config.json.
    repetition_penalty: PositiveFloat | None = None
    temperature: PositiveFloat | None = None
    top_k: PositiveInt | None = None
    top_p: Share | None = None
    subtalker_temperature: PositiveFloat | None = None
    subtalker_top_k: PositiveInt | None = None
    subtalker_top_p: Share | None = None

    adapter: ClassVar = "readback.speak.qwen"
    batches: ClassVar = True
    libraries: ClassVar = ("qwen-tts", "transformers", "torch")
    natural_stop: ClassVar = "EOS"
    environment = "qwen-tts"
    _LOCATIONS = ("model", "revision")

    @model_validator(mode="after")
    def _greedy_does_not_sample(self) -> Self:
        if self.greedy and (ignored := [name for name in _SAMPLING if getattr(self, name)]):
            raise ValueError(f"greedy decoding would ignore {', '.join(ignored)}")
        return self

    @property
    def sources(self) -> dict[str, Source]:
        return {"model": Source(self.model, _FILES, self.revision)}

    @property
    def own_cap(self) -> int:
        return self.cap

    @property
    def samples(self) -> bool:
        return not self.greedy

    def end_token(self) -> int:
        return self._config()["talker_config"]["codec_eos_token_id"]

    def verify(self, files: Mapping[str, Path], languages: set[Language]) -> None:
        config = self._config()
        if config.get("tts_model_type") != "custom_voice":
            raise ValueError(f"{self.model} is not a Qwen3-TTS CustomVoice model")
        if self.instruct and config["tts_model_size"] == "0b6":
            raise ValueError("the 0.6B model would ignore `instruct`; remove it, or use the 1.7B")
        speakers = config["talker_config"]["spk_id"]
        for voice in self.voice.values():
            if voice.lower() not in speakers:
                raise ValueError(f"unknown voice {voice!r}; choose from {', '.join(speakers)}")

    def _config(self) -> dict[str, Any]:
        return json.loads(self.sources["model"].main_file().read_bytes())
