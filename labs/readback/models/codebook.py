"""The talker's codec: one discrete code a frame, over the teacher's latents."""

import torch
from torch import Tensor

from readback.models.components import Components

_K_MEANS_PASSES = 12


class Codebook(Components):
    """k-means codes in the leading principal components."""

    codebook: Tensor  # [codes, components]

    def __init__(self, codes: int, components: int) -> None:
        super().__init__(components)
        self.register_buffer("codebook", torch.zeros(codes, components))

    def fit(self, latents: Tensor, generator: torch.Generator) -> None:
        super().fit(latents, generator)
        points = self.project(latents)
        self.codebook = points[
            torch.randperm(len(points), generator=generator)[: len(self.codebook)]
        ]
        for _ in range(_K_MEANS_PASSES):
            members = self._nearest(points, 1).expand_as(points)
            self.codebook.scatter_reduce_(0, members, points, "mean", include_self=False)

    def describe(self, latents: Tensor) -> dict[str, Tensor]:
        points = self.project(latents)
        return {"points": points, "codes": self.encode(points)}

    def encode(self, points: Tensor) -> Tensor:
        """One code for each phoneme id's point.

        Neighbours never share a code, so a change of code marks a step through the text.
        """
        codes = [-1]
        for best, second in self._nearest(points, 2).tolist():
            codes.append(second if best == codes[-1] else best)
        return torch.tensor(codes[1:])

    def latents(self, codes: Tensor) -> Tensor:
        return self.restore(self.codebook[codes])

    def _nearest(self, points: Tensor, count: int) -> Tensor:
        distances = (torch.cdist(part, self.codebook) for part in points.split(1024))
        return torch.cat([each.topk(count, largest=False).indices for each in distances])
