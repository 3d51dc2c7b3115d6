"""Layers that more than one model uses."""

from torch import Tensor, nn


class ConvBlock(nn.Module):
    def __init__(self, width: int, dilation: int) -> None:
        super().__init__()
        self.mix = nn.Conv1d(width, width, 7, padding=3 * dilation, dilation=dilation, groups=width)
        self.feed = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 3 * width), nn.GELU(), nn.Linear(3 * width, width)
        )

    def forward(self, sequence: Tensor) -> Tensor:
        return sequence + self.feed(self.mix(sequence.mT).mT)


class ConvStack(nn.ModuleList):
    """Reads [batch, length, width] sequences. Padding has no effect on what is present."""

    def __init__(self, width: int, dilations: tuple[int, ...]) -> None:
        super().__init__(ConvBlock(width, dilation) for dilation in dilations)

    def forward(self, sequence: Tensor, present: Tensor) -> Tensor:
        for block in self:
            sequence = block(sequence * present[..., None])
        return sequence
