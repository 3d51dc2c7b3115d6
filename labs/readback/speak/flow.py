"""Any block flow model as a system, and the adapter for a user's own."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
import torch
from torch import Tensor

from readback.adapter import END_FRAME, SPOKEN_FRAME, Prompt, Setup, Speaker, Speech
from readback.models import tcdbi
from readback.speak.python import Checked, own_object

if TYPE_CHECKING:
    from readback.config.systems.flow import BlockSettings, FlowSettings


class FlowModel(Protocol):
    dim: int  # values in a frame
    sample_rate: int

    def read(self, prompt: Prompt) -> Any:
        """Whatever holds for every block of a request, such as the encoded text."""

    def velocity(self, script: Any, past: Tensor) -> tcdbi.Velocity:
        """That of the block after the frames `past`, for a batch of one."""

    def is_end(self, frames: Tensor) -> Tensor: ...

    def decode(self, frames: Tensor) -> Any:
        """[frames, dim] to one channel of samples."""


class FlowSpeaker:
    def __init__(self, model: FlowModel, settings: "BlockSettings") -> None:
        self._model, self._settings = model, settings

    @torch.no_grad()
    def speak(self, prompt: Prompt) -> Speech:
        model, strategy = self._model, prompt.strategy
        assert strategy
        script = model.read(prompt)

        def control(_: int, confidences: list[float], earlier: Sequence[tcdbi.Block]) -> int:
            return strategy.trusts(confidences, [block.kept for block in earlier], prompt.seed)

        (sampled,) = tcdbi.sample(
            lambda _, pasts: model.velocity(script, pasts[0]),
            model.is_end,
            dim=model.dim,
            seeds=[prompt.seed],
            cap=prompt.cap or self._settings.cap,
            keep=control if strategy.kind in ("random", "resample") else strategy.threshold or 0,
            block=strategy.size,
            steps=self._settings.euler_steps,
            device=self._settings.device,
        )
        return Speech(
            model.decode(sampled.frames) if len(sampled.frames) else np.zeros(0, np.float32),
            model.sample_rate,
            tokens=[SPOKEN_FRAME] * len(sampled.frames) + [END_FRAME] * sampled.ended,
            blocks=[block._asdict() for block in sampled.blocks],
        )


def load(setup: Setup["FlowSettings"]) -> Speaker:
    return Checked(FlowSpeaker(own_object(setup.settings), setup.settings))
