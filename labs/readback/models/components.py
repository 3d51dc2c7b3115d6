"""The teacher's latents, reduced to the few directions in which they vary."""

import torch
from torch import Tensor, nn

LATENT_WIDTH = 192


class Components(nn.Module):
    """The leading principal components of the teacher's mean."""

    centre: Tensor  # [192]
    basis: Tensor  # [components, 192]

    def __init__(self, components: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(LATENT_WIDTH))
        self.register_buffer("basis", torch.zeros(components, LATENT_WIDTH))

    def fit(self, latents: Tensor, generator: torch.Generator) -> None:
        self.centre = latents.mean(0)
        _, directions = torch.linalg.eigh(latents.T.cov())
        self.basis = directions.T.flip(0)[: len(self.basis)].contiguous()

    def describe(self, latents: Tensor) -> dict[str, Tensor]:
        """What a lesson keeps of each phoneme id's latent."""
        return {"points": self.project(latents)}

    def project(self, latents: Tensor) -> Tensor:
        return (latents - self.centre) @ self.basis.T

    def restore(self, points: Tensor) -> Tensor:
        return points @ self.basis + self.centre
