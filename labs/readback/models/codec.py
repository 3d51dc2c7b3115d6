"""One discrete code a frame, over the teacher's latents."""

from typing import Self

import torch
from torch import Tensor, nn

LATENT_WIDTH = 192


class Codec(nn.Module):
    """A k-means codebook in the leading principal components of the teacher's mean."""

    centre: Tensor  # [192]
    basis: Tensor  # [components, 192]
    codebook: Tensor  # [codes, components]

    def __init__(self, codes: int, components: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(LATENT_WIDTH))
        self.register_buffer("basis", torch.zeros(components, LATENT_WIDTH))
        self.register_buffer("codebook", torch.zeros(codes, components))

    def fit(self, latents: Tensor, generator: torch.Generator, passes: int = 12) -> Self:
        self.centre = latents.mean(0)
        _, directions = torch.linalg.eigh(latents.T.cov())
        self.basis = directions.T.flip(0)[: len(self.basis)].contiguous()
        points = self.project(latents)
        self.codebook = points[
            torch.randperm(len(points), generator=generator)[: len(self.codebook)]
        ]
        for _ in range(passes):
            members = self._nearest(points, 1).expand_as(points)
            self.codebook.scatter_reduce_(0, members, points, "mean", include_self=False)
        return self

    def project(self, latents: Tensor) -> Tensor:
        return (latents - self.centre) @ self.basis.T

    def encode(self, points: Tensor) -> Tensor:
        """One code for each phoneme id's point.

        Neighbours never share a code, so a change of code marks a step through the text.
        """
        codes = [-1]
        for best, second in self._nearest(points, 2).tolist():
            codes.append(second if best == codes[-1] else best)
        return torch.tensor(codes[1:])

    def latents(self, codes: Tensor) -> Tensor:
        return self.codebook[codes] @ self.basis + self.centre

    def _nearest(self, points: Tensor, count: int) -> Tensor:
        distances = (torch.cdist(part, self.codebook) for part in points.split(1024))
        return torch.cat([each.topk(count, largest=False).indices for each in distances])
