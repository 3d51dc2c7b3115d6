"""A route's `blocks`: how a block flow model goes through a request."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from readback.config.settings import Settings
from readback.strategy import Strategy

DEFAULT_BUDGET = 1.1

BlockSize = Annotated[int, Field(ge=1, le=1024, strict=True)]
Threshold = Annotated[float, Field(ge=0)]


class Blocks(Settings):
    """`smaller`, `random` and `resample` are controls for the `tcdbi` of the same settings."""

    strategy: Literal["fixed", "tcdbi", "smaller", "random", "resample"] = "fixed"
    size: BlockSize | None = None  # else the system's own
    threshold: Threshold | None = None
    budget: float | None = Field(None, gt=1, le=8)  # solves, as a multiple of fixed blocks'

    @model_validator(mode="after")
    def _has_no_idle_setting(self) -> Self:
        given = [name for name in ("threshold", "budget") if getattr(self, name) is not None]
        if len(given) > 1:
            raise ValueError("give `threshold`, or a `budget` to calibrate it to, but not both")
        if given and self.strategy == "fixed":
            raise ValueError(f"fixed blocks would ignore `{given[0]}`; add `strategy: tcdbi`")
        if self.size and not self.stated(self.size, None):
            raise ValueError("calibration is at the system's own block size; leave `size` out")
        return self

    def stated_threshold(self, systems: float | None) -> float | None:
        """Its own, or else the system's unless it asks for a budget."""
        return systems if self.threshold is None and not self.budget else self.threshold

    def stated(self, size: int, threshold: float | None) -> Strategy | None:
        """Given the system's own size and threshold; None if it must be calibrated."""
        size, threshold = self.size or size, self.stated_threshold(threshold)
        if self.strategy == "fixed":
            return Strategy("fixed", size)
        if self.strategy in ("tcdbi", "resample") and threshold is not None:
            return Strategy(self.strategy, size, threshold)
        return None
