"""The kinds of ASR, and what each can do."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from readback.config.settings import HubModel, ModelSettings, by_kind
from readback.hub import Source
from readback.texts.language import Language

_MODEL_FILES = (
    "config.json",
    "*.json",
    "*.txt",
    "model.safetensors",
    "model-*.safetensors",
    "model.bin",
)
_ENGLISH_ONLY_VOCABULARY = 51_864
_LARGEST_ONNX_BYTES = 2 * 10**9  # a graph is one protobuf message
# Whisper has 448 positions and a prompt of 3; CTranslate2 stops at half of them.
_MOST_NEW_TOKENS = {"ctranslate2": 224, "openai": 445}


class AsrSettings(ModelSettings):
    model: HubModel
    revision: str | None = None
    languages: tuple[Language, ...]

    can_loop: ClassVar[bool] = True  # as any decoder can that reads its own words
    _LOCATIONS = ("model", "revision", "languages")

    @property
    def sources(self) -> dict[str, Source]:
        return {"model": Source(self.model, _MODEL_FILES, self.revision)}

    def modules(self) -> list[str]:
        return [*super().modules(), "readback.listen.hearing"]

    def knows(self, language: Language) -> bool:
        return language in self.languages

    def _transformers_config(self, file: Path, model_type: str) -> dict[str, Any]:
        config = json.loads(file.read_bytes())
        if config.get("model_type") != model_type or not any(file.parent.glob("*.safetensors")):
            raise ValueError(f"{self.model} is not a {model_type} model with safetensors weights")
        return config


class WhisperSettings(AsrSettings):
    kind: Literal["whisper"] = "whisper"
    languages: tuple[Language, ...] = ("en", "zh")
    engine: Literal["ctranslate2", "openai"] = "ctranslate2"
    max_new_tokens: int = Field(224, ge=8)
    beam_size: int = Field(1, ge=1, le=16)
    condition_on_previous_text: Literal[False] = False  # one window's loop must not spread
    temperature: Literal[0] = 0  # so there is no fallback to sampling either

    @model_validator(mode="after")
    def _fits_the_decoder(self) -> Self:
        if self.max_new_tokens > (most := _MOST_NEW_TOKENS[self.engine]):
            raise ValueError(f"max_new_tokens can be at most {most} with the {self.engine} engine")
        return self

    @property
    def adapter(self) -> str:
        return f"readback.listen.whisper_{self.engine}"

    @property
    def libraries(self) -> tuple[str, ...]:
        if self.engine == "openai":
            return ("openai-whisper", "torch", "numpy")
        cublas = ("nvidia-cublas-cu12",) if self.device == "cuda" else ()
        return ("ctranslate2", "faster-whisper", *cublas, "numpy")

    def verify(self, files: Mapping[str, Path], languages: set[Language]) -> None:
        if self.engine == "ctranslate2" and files["model"].with_name("model.bin").exists():
            return  # already converted
        config = self._transformers_config(files["model"], "whisper")
        if "zh" in languages and config["vocab_size"] == _ENGLISH_ONLY_VOCABULARY:
            raise ValueError(
                f"{self.model} hears only English; choose a multilingual Whisper for Chinese"
            )


class Wav2vec2Settings(AsrSettings):
    kind: Literal["wav2vec2"] = "wav2vec2"
    languages: tuple[Language, ...] = ("en",)
    precision: Literal["int8", "float32"] = "int8"  # on a CPU; a GPU always takes float32

    can_loop: ClassVar = False

    @property
    def adapter(self) -> str:
        return f"readback.listen.wav2vec2_{'onnx' if self._is_quantised else 'transformers'}"

    @property
    def libraries(self) -> tuple[str, ...]:
        return ("onnxruntime",) * self._is_quantised + ("transformers", "torch", "numpy")

    @property
    def _is_quantised(self) -> bool:
        return (self.precision, self.device) == ("int8", "cpu")

    def verify(self, files: Mapping[str, Path], languages: set[Language]) -> None:
        self._transformers_config(files["model"], "wav2vec2")
        size = sum(each.stat().st_size for each in files["model"].parent.glob("*.safetensors"))
        if self._is_quantised and size > _LARGEST_ONNX_BYTES:
            raise ValueError(f"{self.model} is too large to convert; add `precision: float32`")


class QwenAsrSettings(AsrSettings):
    kind: Literal["qwen3-asr"] = "qwen3-asr"
    languages: tuple[Language, ...] = ("en", "zh")
    max_new_tokens: int = Field(512, ge=8, le=8192)

    adapter: ClassVar = "readback.listen.qwen"
    libraries: ClassVar = ("qwen-asr", "transformers", "torch")
    environment = "qwen-asr"

    @property
    def sources(self) -> dict[str, Source]:
        return {"model": Source(self.model, (*_MODEL_FILES, "*.jinja"), self.revision)}

    def verify(self, files: Mapping[str, Path], languages: set[Language]) -> None:
        self._transformers_config(files["model"], "qwen3_asr")


class ParaformerSettings(AsrSettings):
    kind: Literal["paraformer"] = "paraformer"
    languages: tuple[Language, ...] = ("zh",)

    adapter: ClassVar = "readback.listen.paraformer"
    can_loop: ClassVar = False
    libraries: ClassVar = ("funasr", "torch")
    environment = "funasr"

    @property
    def sources(self) -> dict[str, Source]:
        patterns = ("model.pt", "config.yaml", "*.json", "am.mvn", "seg_dict", "tokens.txt")
        return {"model": Source(self.model, patterns, self.revision)}


_AnyAsr = WhisperSettings | Wav2vec2Settings | QwenAsrSettings | ParaformerSettings
Asr = Annotated[_AnyAsr, Field(discriminator="kind")]
ASR_KINDS: dict[str, type[AsrSettings]] = by_kind(_AnyAsr)
