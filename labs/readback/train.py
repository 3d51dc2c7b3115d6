"""`readback train`: from a recipe file to weights.

A folder for each recipe and its data keeps one from resuming another's checkpoint.
"""

from dataclasses import replace
from pathlib import Path

import torch

from readback.config.recipe import (
    FlowRecipe,
    Recipe,
    RecordedFlowRecipe,
    TalkerRecipe,
    TaughtFlowRecipe,
    load_recipe,
)
from readback.config.round import TextSet
from readback.config.systems.blockflow import voxcpm_codec
from readback.config.systems.piper import piper_voice
from readback.config.systems.recordings import find_recordings
from readback.errors import InputError
from readback.files import digest
from readback.models.blockflow.checkpoint import save_flow
from readback.models.blockflow.network import BlockFlow
from readback.models.blockflow.shape import PAPER, FlowShape
from readback.models.codecs.piper import COMPONENTS
from readback.models.codecs.voxcpm import VoxCpmCodec
from readback.models.components import Components
from readback.models.training.blockflow import train_blockflow
from readback.models.training.corpus import compose, read_examples
from readback.models.training.flow_course import Course, TeacherCourse
from readback.models.training.lessons import record_lessons
from readback.models.training.recorded_course import RecordedCourse, Recording
from readback.models.training.talker import train_talker
from readback.store.manifest import hash_files
from readback.texts.freeze import freeze

_LOCATIONS = {"model", "teacher", "wordnet", "texts", "recordings", "codec"}
_SIZES = {"layers", "width", "heads"}


def train(file: Path, out: Path) -> Path:
    """The weights' path."""
    recipe = load_recipe(file)
    if isinstance(recipe, TalkerRecipe):
        return _talker(recipe, out)
    if recipe.device == "cuda" and not torch.cuda.is_available():
        raise InputError(f"{file}: it needs a CUDA GPU that torch can use (or `device: cpu`)")
    if isinstance(recipe, TaughtFlowRecipe):
        return _taught_flow(recipe, out)
    return _recorded_flow(recipe, out)


def _talker(recipe: TalkerRecipe, out: Path) -> Path:
    weights, voice = _weights(recipe, out), piper_voice(recipe.teacher).fetch()
    settings = recipe.model_dump(exclude=_LOCATIONS)
    train_talker(voice=voice, wordnet=recipe.wordnet, work=weights.parent, **settings).save(weights)
    return weights


def _taught_flow(recipe: TaughtFlowRecipe, out: Path) -> Path:
    weights, components = _weights(recipe, out), Components(COMPONENTS)
    corpus = compose(read_examples(recipe.wordnet), recipe.sentences, recipe.seed)
    voice = piper_voice(recipe.teacher).fetch()
    course = TeacherCourse(record_lessons(corpus, voice, components, recipe.seed, weights.parent))
    save_flow(weights, _trained(recipe, course, FlowShape(), weights.parent), components)
    return weights


def _recorded_flow(recipe: RecordedFlowRecipe, out: Path) -> Path:
    recordings, source = _recordings(recipe), voxcpm_codec(recipe.codec)
    codec = VoxCpmCodec(source.fetch(), recipe.device)
    audio = [file for each in recordings for file in (each.file, each.reference) if file]
    hashes = hash_files({str(file): file for file in (recipe.texts, *audio, *source.files())})
    weights = _weights(recipe, out, hashes)
    course = RecordedCourse(recordings, codec, weights.parent)
    shape = replace(PAPER, latent=codec.latent)
    save_flow(weights, _trained(recipe, course, shape, weights.parent), None)
    return weights


def _recordings(recipe: RecordedFlowRecipe) -> list[Recording]:
    texts = freeze([TextSet(file=recipe.texts)])
    try:
        found = find_recordings(recipe.recordings, texts)
    except ValueError as error:
        raise InputError(str(error)) from error
    if missing := [text.id for text in texts if text.id not in found]:
        raise InputError(
            f"{recipe.recordings} has no recording of {len(missing)} of the texts in "
            f"{recipe.texts}; the first is {missing[0]}"
        )
    return [
        Recording(recipe.recordings / found[text.id], text.text, text.reference_audio)
        for text in texts
    ]


def _trained(recipe: FlowRecipe, course: Course, shape: FlowShape, work: Path) -> BlockFlow:
    shape = replace(shape, **recipe.model_dump(include=_SIZES))
    schedule = recipe.model_dump(include=FlowRecipe.model_fields.keys() - _SIZES - _LOCATIONS)
    return train_blockflow(course, shape, work=work, **schedule)


def _weights(recipe: Recipe, out: Path, data: dict[str, str] | None = None) -> Path:
    settings = recipe.model_dump(exclude=_LOCATIONS) | (data or {})
    return out / f"{recipe.model}-{digest(settings)[:12]}" / f"{recipe.model}.safetensors"
