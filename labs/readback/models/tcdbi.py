"""TC-DBI: block flow matching that redoes the frames it is unsure of. It needs only torch.

Optimal-transport flow matching trains on straight lines from noise to data, so a frame whose path
bends is one that the model changed its mind about. Each block is kept up to its first such frame,
and the next block starts there, from fresh noise, with the kept frames as its past.

Wang et al., "TC-DBI: A Plug-and-Play Trajectory Confidence-Guided Dynamic Block Inference Strategy
for Speech Synthesis with Continuous Block Flow Matching", Interspeech 2026.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import torch
from torch import Tensor
from torch.linalg import vector_norm

BLOCK_FRAMES = 32
EULER_STEPS = 32
EPSILON = 1e-8

# Points [batch, frames, dim] and times [batch], from 0 at noise to 1 at data, to velocities.
Velocity = Callable[[Tensor, Tensor], Tensor]
# The unfinished requests' numbers, and each one's past [frames, dim], to their next velocity.
Condition = Callable[[list[int], list[Tensor]], Velocity]


class Block(NamedTuple):
    """What became of one solve."""

    confidences: list[float]  # of each frame
    end: int | None  # the first end frame, whether it was kept or not
    kept: int  # frames, an end frame among them
    discarded: int
    cut: bool  # whether it kept fewer than its end and the cap allowed


# A request's number, its block's confidences up to any end frame, and its earlier blocks, to the
# frames to keep. 0 solves the block again.
Keep = Callable[[int, list[float], Sequence[Block]], int]


@dataclass
class Sampled:
    frames: Tensor  # [frames, dim], without the end frame
    blocks: list[Block] = field(default_factory=list)
    ended: bool = False  # by an end frame, and not by the cap


def trajectory_confidence(points: Tensor) -> Tensor:
    """[steps + 1, ..., frames, dim] to [..., frames]: net displacement over path length."""
    points = points.to(torch.promote_types(points.dtype, torch.float32))
    return _straightness(points[-1] - points[0], vector_norm(points.diff(dim=0), dim=-1).sum(0))


def reliable_prefix(confidence: Tensor, threshold: float) -> Tensor:
    """[..., frames] to [...]: the frames before the first below the threshold, and at least 1."""
    return (confidence >= threshold).cumprod(-1).sum(-1).clamp(min=1)


def solve(velocity: Velocity, noise: Tensor, steps: int = EULER_STEPS) -> tuple[Tensor, Tensor]:
    """Euler's method: the clean block and its frames' confidence, with no trajectory stored."""
    points, speeds = noise, noise.new_zeros(noise.shape[:-1])
    times = torch.arange(steps, device=noise.device)[:, None].expand(-1, len(noise)) / steps
    for time in times:
        direction = velocity(points, time).to(points.dtype)
        points = points.add(direction, alpha=1 / steps)
        speeds += vector_norm(direction, dim=-1)
    return points, _straightness(points - noise, speeds / steps)


@torch.no_grad()
def sample(
    condition: Condition,
    is_end: Callable[[Tensor], Tensor],
    *,
    dim: int,
    seeds: Sequence[int],
    cap: int,
    keep: float | Keep,
    block: int = BLOCK_FRAMES,
    steps: int = EULER_STEPS,
    device: torch.device | str = "cpu",
) -> list[Sampled]:
    """One request for each seed, solved as a batch from which each leaves when it is done.

    `keep` is the confidence threshold, where 0 gives fixed blocks, or a rule of your own.
    `is_end` maps frames [..., dim] to booleans. `cap` is in frames, and counts the end frame.
    A request's noise depends on its seed alone, on any device and in any batch.
    """
    if min(cap, block, steps) < 1:
        raise ValueError("cap, block and steps must each be at least 1")
    generators = [torch.Generator().manual_seed(seed) for seed in seeds]
    results = [Sampled(torch.zeros(0, dim, device=device)) for _ in seeds]
    active = list(range(len(seeds)))
    while active:
        noise = torch.stack([torch.randn(block, dim, generator=generators[n]) for n in active])
        velocity = condition(active, [results[n].frames for n in active])
        blocks, confidence = solve(velocity, noise.to(device), steps)
        # In double precision a logged confidence meets the threshold as it did here.
        confidence = confidence.cpu().double().nan_to_num(0)
        rows = zip(active, blocks, confidence, is_end(blocks).tolist(), strict=True)
        for request, frames, sureness, ends in rows:
            result, confidences = results[request], sureness.tolist()
            end = ends.index(True) if True in ends else None
            spoken = block if end is None else end + 1
            if callable(keep):
                trusted = keep(request, confidences[:spoken], result.blocks)
            else:
                trusted = int(reliable_prefix(sureness, keep))
            usable = min(spoken, cap - len(result.frames))
            kept = min(trusted, usable)
            result.ended = end is not None and end < kept
            result.frames = torch.cat([result.frames, frames[: kept - result.ended]])
            result.blocks.append(Block(confidences, end, kept, block - kept, kept < usable))
        active = [n for n in active if not results[n].ended and len(results[n].frames) < cap]
    return results


def _straightness(displacement: Tensor, path_length: Tensor) -> Tensor:
    return vector_norm(displacement, dim=-1) / (path_length + EPSILON)
