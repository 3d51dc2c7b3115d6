"""`readback train`: from a recipe file to weights."""

from pathlib import Path

from readback.config.recipe import load_recipe
from readback.config.systems.piper import piper_voice
from readback.files import digest


def train(file: Path, out: Path) -> Path:
    """The weights' path. A folder for each recipe keeps one from resuming another's checkpoint."""
    recipe = load_recipe(file)
    from readback.models.training.talker import train_talker

    settings = recipe.model_dump(exclude={"model", "teacher", "wordnet"})
    work = out / f"{recipe.model}-{digest(settings)[:12]}"
    voice = piper_voice(recipe.teacher).fetch()
    weights = work / f"{recipe.model}.safetensors"
    train_talker(voice=voice, wordnet=recipe.wordnet, work=work, **settings).save(weights)
    return weights
