"""A training recipe."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from readback.config.document import Node, suggest
from readback.config.settings import (
    BesideTheFile,
    Device,
    ExistingFile,
    ExistingFolder,
    HubModel,
    Settings,
)
from readback.config.systems.piper import TEACHER_VOICE, PiperVoice
from readback.models.blockflow.shape import PAPER, FlowShape


class Schedule(Settings):
    steps: PositiveInt
    rate: PositiveFloat
    seed: NonNegativeInt
    checkpoint_every: PositiveInt


class Taught(Settings):
    """From the teacher's readings of WordNet's examples."""

    teacher: PiperVoice = TEACHER_VOICE
    wordnet: BesideTheFile
    sentences: PositiveInt


class TalkerRecipe(Taught, Schedule):
    model: Literal["talker"]
    codes: PositiveInt
    ids_per_batch: PositiveInt


class FlowRecipe(Schedule):
    model: Literal["blockflow"]
    layers: int = Field(FlowShape.layers, ge=1, le=128)
    width: int = Field(FlowShape.width, ge=8, le=8192)
    heads: PositiveInt = FlowShape.heads
    frames_per_batch: PositiveInt
    device: Device = "cpu"
    bfloat16: bool = False

    @model_validator(mode="after")
    def _heads_divide_the_width(self) -> Self:
        if self.width % (4 * self.heads):
            raise ValueError("`width` must be a multiple of four times `heads`")
        return self


class TaughtFlowRecipe(Taught, FlowRecipe):
    pass


class RecordedFlowRecipe(FlowRecipe):
    texts: ExistingFile
    recordings: ExistingFolder
    codec: HubModel
    layers: int = Field(PAPER.layers, ge=1, le=128)
    width: int = Field(PAPER.width, ge=8, le=8192)
    heads: PositiveInt = PAPER.heads


Recipe = TalkerRecipe | TaughtFlowRecipe | RecordedFlowRecipe


def load_recipe(file: Path) -> Recipe:
    root = Node.load(file)
    model = str(root.value.get("model", ""))
    if model == "talker":
        return root.validate(TalkerRecipe, root.value)
    if model != "blockflow":
        place = root["model"] if "model" in root.value else root
        raise place.error(f"unknown `model` {model!r}; {suggest(model, ('talker', 'blockflow'))}")
    if root.value.keys() & {"texts", "recordings", "codec"}:
        return root.validate(RecordedFlowRecipe, root.value)
    return root.validate(TaughtFlowRecipe, root.value)
