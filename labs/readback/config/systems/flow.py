"""Block flow models, which Readback samples itself."""

from typing import ClassVar, Literal

from pydantic import Field

from readback.adapter import END_FRAME
from readback.config.blocks import BlockSize, Threshold
from readback.config.systems.base import HIGHEST_CAP, Cap, SystemSettings
from readback.config.systems.python import OwnClassSettings


class BlockSettings(SystemSettings):
    euler_steps: int = Field(32, ge=1, le=1000)
    threshold: Threshold | None = None  # for routes that state none; else it is calibrated
    cap: Cap = HIGHEST_CAP  # frames

    natural_stop: ClassVar = "EOS"

    @property
    def own_cap(self) -> int:
        return self.cap

    @property
    def own_threshold(self) -> float | None:
        return self.threshold

    def end_token(self) -> int:
        return END_FRAME


class FlowSettings(BlockSettings, OwnClassSettings):
    """A user's own velocity model."""

    kind: Literal["flow"] = "flow"
    block: BlockSize = 32

    adapter: ClassVar = "readback.speak.flow"
    libraries: ClassVar = ("torch", "numpy")
    _LOCATIONS = ("folder", "languages", "threshold")

    @property
    def block_frames(self) -> int:
        return self.block
