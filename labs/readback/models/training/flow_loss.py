"""The conditional flow matching loss over blocks, and what an alignment adds to it."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from readback.models.blockflow.frames import end_frames
from readback.models.blockflow.network import BlockFlow, Script, due_frames
from readback.models.training.flow_course import Utterance

_FIRST_BLOCKS = 0.1  # the share of blocks that start a request
_PAST_NOISE = 0.2  # at most, so that the model can go on from its own imperfect frames
_COARSE_IDS = 49  # about 1.5 s


def flow_losses(flow: BlockFlow, side: nn.Module, batch: Sequence[Utterance]) -> dict[str, Tensor]:
    script = flow.read([each.ids for each in batch], [each.reference for each in batch])
    losses, present = {}, script.text.present
    if alignments := [each.alignment for each in batch if each.alignment]:
        durations, guides = (
            pad_sequence(list(column), batch_first=True).to(present.device)
            for column in zip(*alignments, strict=True)
        )
        losses["duration"] = functional.mse_loss(script.durations[present], durations[present])
        losses["side"] = functional.mse_loss(side(script.text.values[present]), guides[present])
        # The flow is told the true timing only coarsely, and so learns to settle the rest itself.
        late = (due_frames(durations) - script.due) * present
        total, count = (
            functional.avg_pool1d(each, _COARSE_IDS, 1, _COARSE_IDS // 2)
            for each in (late, present.float())
        )
        script = script._replace(due=script.due + total / count.clamp(min=1e-3))
    return {"velocity": velocity_loss(flow, script, [each.frames for each in batch]), **losses}


def velocity_loss(flow: BlockFlow, script: Script, utterances: Sequence[Tensor]) -> Tensor:
    """Mean squared error against `block - noise`, at points on the line between the two.

    Blocks start at any frame, as they do after a cut, and their past is the true one.
    """
    shape, device = flow.shape, script.due.device
    requests, pasts, targets = [], [], []
    for request, frames in enumerate(utterances):
        count = len(frames) // shape.block + 1
        starts = torch.randint(len(frames) + 1, (count,)) * (torch.rand(count) > _FIRST_BLOCKS)
        ended = torch.cat([frames, end_frames(shape.block, shape.latent)])
        blurred = frames + torch.randn_like(frames) * (torch.rand(()) * _PAST_NOISE)
        for start in starts.tolist():
            requests.append(request)
            pasts.append(blurred[:start])
            targets.append(ended[start : start + shape.block])
    blocks = torch.stack(targets).to(device)
    noise = torch.randn_like(blocks)
    # Early times get most of the weight: that is where the words and their timing are decided.
    times = torch.rand(len(blocks), device=device) ** 2
    points = torch.lerp(noise, blocks, times[:, None, None])
    return functional.mse_loss(flow.field(script, requests, pasts)(points, times), blocks - noise)
