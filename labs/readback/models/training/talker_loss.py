"""The talker's teacher-forced loss."""

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from readback.models.talker import CHANGE, END, FRAMES_PER_STEP, REPEAT, Talker
from readback.models.training.lessons import Passage

_IGNORED = -100  # cross_entropy's default ignore_index


def talker_losses(talker: Talker, batch: list[Passage]) -> dict[str, Tensor]:
    """Mean losses per phoneme id: the moves, the codes, and the text encoder's side loss."""
    ids = pad_sequence([passage.ids for passage in batch], batch_first=True, padding_value=-1)
    present = ids >= 0
    text = talker.read(ids.clamp(min=0), present)

    tracks = zip(*(_track(passage) for passage in batch), strict=True)
    begun, run, codes, moves = (
        pad_sequence(list(track), batch_first=True, padding_value=fill).unflatten(
            1, (-1, FRAMES_PER_STEP)
        )
        for track, fill in zip(tracks, (0, 0, 0, _IGNORED), strict=True)
    )  # each [batch, steps, FRAMES_PER_STEP]
    points = talker.codec.codebook[codes]
    previous = _delayed(points.flatten(1, 2)).view_as(points)
    rows = torch.arange(len(batch))[:, None, None]
    cues = talker.cue(talker.windows(text)[rows, begun], run, previous)

    states = talker.main_steps(cues[:, :, 0], _delayed(points))
    sub_cues = cues[:, :, 1:].flatten(0, 1)
    sub_states = talker.sub(sub_cues, talker.handover(states).flatten(0, 1)[None])[0]
    predictions = (
        (talker.main_head(states, cues[:, :, 0]), slice(0, 1)),
        (talker.sub_head(sub_states, sub_cues), slice(1, None)),
    )

    keys, move_loss, code_loss = talker.code_keys(), torch.zeros(()), torch.zeros(())
    for (move_logits, queries), frames in predictions:
        move, code = moves[..., frames].flatten(), codes[..., frames].flatten()
        changed = move == CHANGE
        move_loss += functional.cross_entropy(move_logits.flatten(0, -2), move, reduction="sum")
        code_logits = queries.flatten(0, -2)[changed] @ keys.T
        code_loss += functional.cross_entropy(code_logits, code[changed], reduction="sum")

    side = torch.cat([each.guide() for each in batch])
    side_loss = functional.mse_loss(talker.side(text[present]), side, reduction="sum")
    return {
        "move": move_loss / len(side),
        "code": code_loss / len(side),
        "side": side_loss / len(side),
    }


def _track(passage: Passage) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """For each frame: ids begun and the run so far, then its code and its move."""
    frames = passage.frames.clone()
    frames[-1] += -int(frames.sum()) % FRAMES_PER_STEP
    spoken = int(frames.sum())
    frames[-1] += FRAMES_PER_STEP  # the step that holds EOS
    index = torch.repeat_interleave(frames)
    position = torch.arange(len(index)) - (frames.cumsum(0) - frames)[index]
    moves = torch.where(position == 0, CHANGE, REPEAT)
    moves[spoken], moves[spoken + 1 :] = END, _IGNORED
    begun, run = (_delayed(each[None] + 1)[0] for each in (index, position))
    return begun, run, passage.codes[index], moves


def _delayed(sequences: Tensor) -> Tensor:
    """Each position gets the one before it along axis 1, and the first gets zeros."""
    return torch.cat([torch.zeros_like(sequences[:, :1]), sequences[:, :-1]], 1)
