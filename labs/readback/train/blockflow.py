"""The block flow model from the teacher's readings, or from a user's recordings."""

from dataclasses import replace
from pathlib import Path

from readback.config.recipe import LOCATIONS, FlowRecipe, RecordedFlowRecipe, TaughtFlowRecipe
from readback.config.round import TextSet
from readback.config.systems.blockflow import voxcpm_codec
from readback.config.systems.piper import piper_voice
from readback.config.systems.recordings import find_recordings
from readback.errors import InputError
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
from readback.plan.texts import freeze
from readback.store.manifest import hash_files

_SIZES = {"layers", "width", "heads"}


def from_teacher(recipe: TaughtFlowRecipe, out: Path) -> Path:
    weights, components = recipe.weights_in(out), Components(COMPONENTS)
    corpus = compose(read_examples(recipe.wordnet), recipe.sentences, recipe.seed)
    voice = piper_voice(recipe.teacher).fetch()
    course = TeacherCourse(record_lessons(corpus, voice, components, recipe.seed, weights.parent))
    save_flow(weights, _trained(recipe, course, FlowShape(), weights.parent), components)
    return weights


def from_recordings(recipe: RecordedFlowRecipe, out: Path) -> Path:
    recordings, source = _recordings(recipe), voxcpm_codec(recipe.codec)
    codec = VoxCpmCodec(source.fetch(), recipe.device)
    audio = [file for each in recordings for file in (each.file, each.reference) if file]
    hashes = hash_files({str(file): file for file in (recipe.texts, *audio, *source.files())})
    weights = recipe.weights_in(out, hashes)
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
    schedule = recipe.model_dump(include=FlowRecipe.model_fields.keys() - _SIZES - LOCATIONS)
    return train_blockflow(course, shape, work=work, **schedule)
