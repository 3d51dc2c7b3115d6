"""Diffusion transformer layers in which a block attends to itself and to a fixed memory."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

_SLOWEST_TURN = 1000  # positions for one radian


class Rotation(NamedTuple):
    """Rotary positions. Half of a head's channels stay still, to match by content alone."""

    cos: Tensor  # [batch, length, 1, head]
    sin: Tensor

    @classmethod
    def at(cls, positions: Tensor, head: int) -> "Rotation":
        speeds = _SLOWEST_TURN ** -torch.linspace(0, 1, head // 4, device=positions.device)
        angles = positions[..., None, None] * functional.pad(speeds, (0, head // 2 - head // 4))
        return cls(torch.cat([angles.cos()] * 2, -1), torch.cat([-angles.sin(), angles.sin()], -1))

    def turn(self, heads: Tensor) -> Tensor:
        cos, sin = self.cos.to(heads.dtype), self.sin.to(heads.dtype)
        return torch.addcmul(heads * cos, heads.roll(heads.shape[-1] // 2, -1), sin)


class Recalled(NamedTuple):
    """One layer's view of the memory: it holds for every step of a solve."""

    keys: Tensor  # [batch, length, heads, head]
    values: Tensor


class Layer(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.project = nn.Linear(width, 3 * width)
        self.project_memory = nn.Linear(width, 2 * width)
        self.merge = nn.Linear(width, width)
        self.feed = nn.Sequential(
            nn.Linear(width, 3 * width), nn.GELU(), nn.Linear(3 * width, width)
        )
        # The layers share one modulation by the time, and each adds its own offset.
        self.offset = nn.Parameter(torch.tensor([1.0, 0.0, 1.0, 0.0]).repeat_interleave(width))

    def recall(self, memory: Tensor, rotation: Rotation) -> Recalled:
        keys, values = self.project_memory(memory).unflatten(-1, (2, self.heads, -1)).unbind(2)
        return Recalled(rotation.turn(keys), values)

    def forward(
        self, block: Tensor, modulation: Tensor, rotation: Rotation, memory: Recalled, mask: Tensor
    ) -> Tensor:
        """`mask` is [batch, 1, 1, memory + block], and true where a key is present."""
        scale, shift, feed_scale, feed_shift = (modulation + self.offset).chunk(4, -1)
        heads = self.project(_normalised(block, scale, shift)).unflatten(-1, (3 * self.heads, -1))
        turning, values = heads.split([2 * self.heads, self.heads], 2)
        queries, keys = rotation.turn(turning).chunk(2, 2)
        attended = functional.scaled_dot_product_attention(
            queries.transpose(1, 2),
            torch.cat([memory.keys, keys], 1).transpose(1, 2),
            torch.cat([memory.values, values], 1).transpose(1, 2),
            mask,
        )
        block = block + self.merge(attended.transpose(1, 2).flatten(2))
        return block + self.feed(_normalised(block, feed_scale, feed_shift))


def _normalised(block: Tensor, scale: Tensor, shift: Tensor) -> Tensor:
    return torch.addcmul(shift, functional.layer_norm(block, block.shape[-1:]), scale)
