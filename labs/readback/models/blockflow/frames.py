"""A frame: the codec's latent and an end flag, both under the one flow objective."""

import torch
from torch import Tensor
from torch.nn import functional

_END_FLAG = 2.0


def spoken_frames(latents: Tensor) -> Tensor:
    return functional.pad(latents, (0, 1))


def end_frames(count: int, latent: int) -> Tensor:
    return functional.pad(torch.zeros(count, latent), (0, 1), value=_END_FLAG)


def is_end(frames: Tensor) -> Tensor:
    return frames[..., -1] > _END_FLAG / 2


def latents_of(frames: Tensor) -> Tensor:
    return frames[..., :-1]
