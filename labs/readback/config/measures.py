"""The kinds of acoustic measure, and what each gives."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from readback.config.settings import HubModel, ModelSettings, Name, by_kind
from readback.hub import Source
from readback.texts.language import Language

# Every other quantity is better low.
BETTER_HIGH = ("contour_similarity", "predicted_mos", "speaker_similarity", "lowest_similarity")


class MeasureSettings(ModelSettings):
    against: Name | None = None  # the system whose output of the same text is the reference

    quantities: ClassVar[tuple[str, ...]]
    takes_references: ClassVar[bool] = False  # a text's `reference_audio`, with no `against`
    _LOCATIONS: ClassVar[tuple[str, ...]] = ("against",)

    @property
    def adapter(self) -> str:
        return f"readback.measure.{self.kind}"

    def modules(self) -> list[str]:
        return [*super().modules(), "readback.measure.meter"]

    def knows(self, language: Language) -> bool:
        return True


class DtwSettings(MeasureSettings):
    kind: Literal["dtw"] = "dtw"
    against: Name
    device: Literal["cpu"] = "cpu"

    libraries: ClassVar = ("librosa", "praat-parselmouth", "numpy")
    quantities = (
        "mcd",
        "log_f0_rmse",
        "voicing_error",
        "sharp_log_f0_rmse",
        "sharp_voicing_error",
        "contour_similarity",
    )


class _SpeakerSettings(MeasureSettings):
    quantities = ("speaker_similarity", "lowest_similarity", "speaker_drift")
    takes_references = True


class WavlmSettings(_SpeakerSettings):
    kind: Literal["wavlm"] = "wavlm"
    model: HubModel
    revision: str | None = None

    libraries: ClassVar = ("transformers", "torch", "numpy")
    _LOCATIONS = ("against", "model", "revision")

    @property
    def sources(self) -> dict[str, Source]:
        patterns = ("config.json", "preprocessor_config.json", "*.safetensors", "pytorch_model.bin")
        return {"model": Source(self.model, patterns, self.revision)}

    def verify(self, files: Mapping[str, Path], languages: set[Language]) -> None:
        # Any other checkpoint would load too, under a head of random weights.
        if "WavLMForXVector" not in json.loads(files["model"].read_bytes()).get(
            "architectures", ()
        ):
            raise ValueError(f"{self.model} is not a WavLM trained for speaker verification")


class ResemblyzerSettings(_SpeakerSettings):
    kind: Literal["resemblyzer"] = "resemblyzer"

    libraries: ClassVar = ("resemblyzer", "librosa", "torch", "numpy")


class DnsmosSettings(MeasureSettings):
    kind: Literal["dnsmos"] = "dnsmos"
    against: None = None
    device: Literal["cpu"] = "cpu"

    libraries: ClassVar = ("speechmos", "librosa", "onnxruntime", "numpy")
    quantities = ("predicted_mos",)


_AnyMeasure = DtwSettings | WavlmSettings | ResemblyzerSettings | DnsmosSettings
Measure = Annotated[_AnyMeasure, Field(discriminator="kind")]
MEASURE_KINDS: dict[str, type[MeasureSettings]] = by_kind(_AnyMeasure)
