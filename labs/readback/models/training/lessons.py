"""The teacher's readings of the corpus, as latents and durations."""

import random
from dataclasses import dataclass, field
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor

from readback.files import write_atomically
from readback.models.components import Components
from readback.models.phonemes import Phonemiser
from readback.models.teacher import Teacher
from readback.progress import track

_SENTENCES_PER_FILE = 2500


@dataclass(frozen=True)
class Passage:
    """One row for each phoneme id of one to three sentences."""

    ids: Tensor
    points: Tensor  # [ids, components]
    frames: Tensor
    codes: Tensor = field(default_factory=lambda: torch.zeros(0))  # from a codebook only

    def guide(self) -> Tensor:
        """Each id's point and log duration: predicting them teaches a text encoder quickly."""
        return torch.column_stack([self.points, self.frames.log()])


def record_lessons(
    sentences: list[str], voice: Path, codec: Components, seed: int, work: Path
) -> list[Passage]:
    """Fit the codec and encode the corpus, keeping each finished part under `work`."""
    codec_file = work / "codec.safetensors"
    if codec_file.exists():
        codec.load_state_dict(safetensors.torch.load_file(codec_file))
    passages = []
    for start in track(range(0, len(sentences), _SENTENCES_PER_FILE), "teacher"):
        file = work / f"lessons-{start}.safetensors"
        if not file.exists():
            part = _read_aloud(sentences[start : start + _SENTENCES_PER_FILE], voice, seed + start)
            latents = part.pop("latents")
            if not codec_file.exists():
                codec.fit(latents, torch.Generator().manual_seed(seed))
                write_atomically(codec_file, safetensors.torch.save(codec.state_dict()))
            write_atomically(file, safetensors.torch.save(part | codec.describe(latents)))
        passages += _passages(safetensors.torch.load_file(file), random.Random(seed + start))
    return passages


def _read_aloud(sentences: list[str], voice: Path, seed: int) -> dict[str, Tensor]:
    phonemiser, teacher = Phonemiser(voice), Teacher(voice, seed, torch.get_num_threads())
    spoken = [ids for sentence in sentences for ids in phonemiser.sentences(sentence)]
    priors = [teacher(ids) for ids in spoken]
    return {
        "lengths": torch.tensor([len(ids) for ids in spoken]),
        "ids": torch.tensor([each for ids in spoken for each in ids]),
        "latents": torch.cat([torch.from_numpy(prior.mean) for prior in priors]),
        "frames": torch.cat([torch.from_numpy(prior.frames) for prior in priors]),
    }


def _passages(part: dict[str, Tensor], rng: random.Random) -> list[Passage]:
    """Run neighbouring sentences together, so that a full stop does not teach EOS."""
    lengths, sizes = part.pop("lengths").tolist(), []
    while lengths:
        taken = rng.choice((1, 1, 2, 3))
        sizes.append(sum(lengths[:taken]))
        del lengths[:taken]
    rows = zip(*(column.split(sizes) for column in part.values()), strict=True)
    return [Passage(**dict(zip(part, row, strict=True))) for row in rows]
