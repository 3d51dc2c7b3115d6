"""The speech that a block flow model learns from."""

import random
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from torch import Tensor

from readback.models.blockflow.frames import spoken_frames
from readback.models.codecs.piper import WIDEST_STRETCH, stack
from readback.models.training.lessons import Passage

UNREFERENCED = 0.25  # the share that teaches what to do with no reference


class Alignment(NamedTuple):
    durations: Tensor  # [ids], in frames
    guide: Tensor  # [ids, values] for the text reader to predict on the side


class Utterance(NamedTuple):
    ids: Tensor
    frames: Tensor  # [frames, channels]
    reference: Tensor  # other frames of the same voice, or none
    alignment: Alignment | None = None


class Course(Protocol):
    lengths: list[int]  # of each utterance, in frames
    guide_width: int

    def draw(self, index: int, rng: random.Random) -> Utterance: ...


class TeacherCourse:
    """The teacher's passages, each at a random pace that only its reference gives away."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self._passages = passages
        self.lengths = [len(_frames(passage, 1)) for passage in passages]
        self.guide_width = passages[0].guide().shape[1]

    def draw(self, index: int, rng: random.Random) -> Utterance:
        passage = self._passages[index]
        referenced = rng.random() >= UNREFERENCED
        stretch = WIDEST_STRETCH ** rng.uniform(-1, 1) if referenced else 1
        frames = _frames(passage, stretch)
        reference = _frames(rng.choice(self._passages), stretch) if referenced else frames[:0]
        durations = passage.frames * len(frames) / passage.frames.sum()
        return Utterance(passage.ids, frames, reference, Alignment(durations, passage.guide()))


def _frames(passage: Passage, stretch: float) -> Tensor:
    return spoken_frames(stack(passage.points, passage.frames, stretch))
