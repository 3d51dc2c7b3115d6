"""A training recipe."""

from pathlib import Path
from typing import Literal

from pydantic import NonNegativeInt, PositiveFloat, PositiveInt

from readback.config.document import Node
from readback.config.settings import Settings
from readback.config.systems.piper import TEACHER_VOICE, PiperVoice


class TalkerRecipe(Settings):
    model: Literal["talker"]
    teacher: PiperVoice = TEACHER_VOICE
    wordnet: Path
    sentences: PositiveInt
    codes: PositiveInt
    steps: PositiveInt
    ids_per_batch: PositiveInt
    rate: PositiveFloat
    seed: NonNegativeInt
    checkpoint_every: PositiveInt


def load_recipe(file: Path) -> TalkerRecipe:
    root = Node.load(file)
    recipe = root.validate(TalkerRecipe, root.value)
    return recipe.model_copy(update={"wordnet": file.parent / recipe.wordnet.expanduser()})
