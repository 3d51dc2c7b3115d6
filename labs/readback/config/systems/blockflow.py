"""Readback's own block flow model."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import ClassVar, Literal, Self

from safetensors import SafetensorError, safe_open

from readback.config.settings import ExistingFile, HubModel
from readback.config.systems.flow import BlockSettings
from readback.config.systems.piper import TEACHER_VOICE, PiperVoice, piper_voice
from readback.hub import Source, local_file
from readback.models.blockflow.shape import FlowShape
from readback.texts.language import Language
from readback.texts.text import Text


def voxcpm_codec(model: str) -> Source:
    return Source(model, ("audiovae.*", "config.json"), mend="name a VoxCPM model")


class BlockFlowSettings(BlockSettings):
    kind: Literal["blockflow"] = "blockflow"
    weights: ExistingFile
    decoder: PiperVoice = TEACHER_VOICE
    codec: HubModel | None = None  # a VoxCPM model, in place of the decoder

    adapter: ClassVar = "readback.speak.blockflow"
    batches: ClassVar = True
    block_frames: ClassVar = FlowShape.block
    takes_references: ClassVar = True
    _LOCATIONS = ("weights", "decoder", "codec", "threshold")

    @property
    def libraries(self) -> tuple[str, ...]:
        return ("torch", "numpy", *(("voxcpm",) if self.codec else ("onnxruntime", "piper-tts")))

    @property
    def sources(self) -> dict[str, Source]:
        if self.codec:
            return {"weights": local_file(self.weights), "codec": voxcpm_codec(self.codec)}
        return {"weights": local_file(self.weights), "decoder": piper_voice(self.decoder)}

    def knows(self, language: Language) -> bool:
        return bool(self.codec) or language == "en"

    def for_texts(self, texts: Sequence[Text]) -> Self:
        for text in () if self.codec else texts:
            if text.reference_audio and not text.reference_text:
                raise ValueError(f"it needs the `reference_text` of {text.id} to take its pace")
        return self

    def verify(self, files: Mapping[str, Path], languages: set[Language]) -> None:
        try:
            with safe_open(self.weights, "numpy") as file:
                parts = {name.partition(".")[0] for name in file.keys()}  # noqa: SIM118
        except SafetensorError:
            parts = set()
        if "flow" not in parts:
            raise ValueError(f"{self.weights} is not a block flow model's weights")
        if self.codec and "components" in parts:
            raise ValueError(f"{self.weights} was trained for Piper's decoder; leave `codec` out")
        if not self.codec and "components" not in parts:
            raise ValueError(f"{self.weights} needs the `codec` that its recipe names")
