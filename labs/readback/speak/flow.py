"""Any block flow model as a system, and the adapter for a user's own."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
import torch
from torch import Tensor

from readback.adapter import END_FRAME, SPOKEN_FRAME, Prompt, Setup, Speaker, Speech
from readback.models import tcdbi
from readback.speak.python import Checked, own_object

if TYPE_CHECKING:
    from readback.config.systems.flow import BlockSettings, FlowSettings


class Frames(Protocol):
    """What a model's frames are."""

    dim: int  # values in a frame
    sample_rate: int

    def is_end(self, frames: Tensor) -> Tensor: ...

    def decode(self, frames: Tensor) -> Any:
        """[frames, dim] to one channel of samples."""


class FlowModel(Frames, Protocol):
    def read(self, prompt: Prompt) -> Any:
        """Whatever holds for every block of a request, such as the encoded text."""

    def velocity(self, script: Any, past: Tensor) -> tcdbi.Velocity:
        """That of the block after the frames `past`, for a batch of one."""


class FlowSpeaker:
    def __init__(
        self,
        model: Frames,
        read: Callable[[Sequence[Prompt]], tcdbi.Condition],
        settings: "BlockSettings",
    ) -> None:
        self._model, self._read, self._settings = model, read, settings

    def speak(self, prompt: Prompt) -> Speech:
        return self.speak_batch([prompt])[0]

    @torch.no_grad()
    def speak_batch(self, prompts: Sequence[Prompt]) -> list[Speech]:
        strategy, seeds = prompts[0].strategy, [each.seed for each in prompts]
        assert strategy

        def control(request: int, confidences: list[float], earlier: Sequence[tcdbi.Block]) -> int:
            return strategy.trusts(confidences, [block.kept for block in earlier], seeds[request])

        sampled = tcdbi.sample(
            self._read(prompts),
            self._model.is_end,
            dim=self._model.dim,
            seeds=seeds,
            cap=prompts[0].cap or self._settings.cap,
            keep=control if strategy.kind in ("random", "resample") else strategy.threshold or 0,
            block=strategy.size,
            steps=self._settings.euler_steps,
            device=self._settings.device,
        )
        return [self._speech(each) for each in sampled]

    def _speech(self, sampled: tcdbi.Sampled) -> Speech:
        return Speech(
            self._model.decode(sampled.frames) if len(sampled.frames) else np.zeros(0, np.float32),
            self._model.sample_rate,
            tokens=[SPOKEN_FRAME] * len(sampled.frames) + [END_FRAME] * sampled.ended,
            blocks=[block._asdict() for block in sampled.blocks],
        )


def load(setup: Setup["FlowSettings"]) -> Speaker:
    model: FlowModel = own_object(setup.settings)

    def read(prompts: Sequence[Prompt]) -> tcdbi.Condition:
        (script,) = map(model.read, prompts)
        return lambda _, pasts: model.velocity(script, pasts[0])

    return Checked(FlowSpeaker(model, read, setup.settings))
