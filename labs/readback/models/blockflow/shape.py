"""The sizes of a block flow model."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FlowShape:
    """The defaults are the shipped model's."""

    latent: int = 48  # the codec's values in a frame
    block: int = 32
    layers: int = 5
    width: int = 192
    heads: int = 4
    text_dilations: tuple[int, ...] = (1, 2, 2, 1)
    # Ids that a block sees, around where their predicted durations place it. None shows the whole
    # text and predicts no durations, so that it needs no alignment to train.
    window: int | None = 64
    past: int = 8  # frames that a block sees before it
    reference: int = 96  # frames of the reference that are used
    reference_pool: int = 12  # frames that are averaged into one token

    @property
    def channels(self) -> int:
        """The latent and the end flag."""
        return self.latent + 1


PAPER = FlowShape(
    latent=64,
    layers=22,
    width=1024,
    heads=16,
    window=None,
    past=750,
    reference=250,
    reference_pool=1,
)
