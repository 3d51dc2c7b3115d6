"""Train the talker on the teacher's readings."""

import random
from pathlib import Path

import torch
from torch import Tensor

from readback.models.talker import Talker, TalkerShape
from readback.models.training.corpus import compose, read_examples
from readback.models.training.lessons import Passage, record_lessons
from readback.models.training.loop import optimise
from readback.models.training.talker_loss import talker_losses


def train_talker(
    *,
    voice: Path,
    wordnet: Path,
    work: Path,
    sentences: int,
    codes: int,
    steps: int,
    ids_per_batch: int,
    rate: float,
    seed: int,
    checkpoint_every: int,
) -> Talker:
    """Everything under `work` is kept, so a second call with equal settings resumes."""
    torch.manual_seed(seed)
    talker = Talker(TalkerShape(codes=codes))
    corpus = compose(read_examples(wordnet), sentences, seed)
    batches = _batches(record_lessons(corpus, voice, talker.codec, seed, work), ids_per_batch)

    def losses_at(step: int) -> dict[str, Tensor]:
        epoch, position = divmod(step, len(batches))
        return talker_losses(
            talker, random.Random(seed + epoch).sample(batches, len(batches))[position]
        )

    optimise(
        talker,
        losses_at,
        steps=steps,
        rate=rate,
        checkpoint=work / "checkpoint.pt",
        checkpoint_every=checkpoint_every,
    )
    return talker


def _batches(passages: list[Passage], ids_per_batch: int) -> list[list[Passage]]:
    """Passages of like length together, so that little is padding."""
    batches: list[list[Passage]] = [[]]
    for passage in sorted(passages, key=lambda each: len(each.ids)):
        if len(batches[-1]) * len(passage.ids) >= ids_per_batch:
            batches.append([])
        batches[-1].append(passage)
    return batches
