"""The adapter for Readback's own block flow model."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import torch
from torch import Tensor

from readback.adapter import BatchSpeaker, Floats, Prompt, Setup
from readback.models.blockflow.checkpoint import load_flow
from readback.models.blockflow.frames import is_end, latents_of, spoken_frames
from readback.models.codecs.base import Codec, encode_file
from readback.models.codecs.piper import PiperCodec
from readback.models.codecs.voxcpm import VoxCpmCodec
from readback.models.layers import use_threads
from readback.models.tcdbi import Condition
from readback.speak.flow import FlowSpeaker

if TYPE_CHECKING:
    from readback.config.systems.blockflow import BlockFlowSettings


class _BlockFlow:
    def __init__(self, setup: Setup["BlockFlowSettings"]) -> None:
        device = setup.settings.device
        flow, components = load_flow(setup.files["weights"])
        self._flow = flow.to(device)
        use_threads(setup.threads, flow.shape.width)
        self._codec: Codec = (
            PiperCodec(components, setup.files["decoder"], setup.threads)
            if components
            else VoxCpmCodec(setup.files["codec"], device)
        )
        self.dim, self.sample_rate = flow.shape.channels, self._codec.sample_rate

    def read(self, prompts: Sequence[Prompt]) -> Condition:
        texts = [self._codec.ids(each.text) for each in prompts]
        return partial(self._flow.field, self._flow.read(texts, list(map(self._voice, prompts))))

    def _voice(self, prompt: Prompt) -> Tensor:
        if not prompt.reference_audio:
            return torch.zeros(0, self.dim)
        file, said = Path(prompt.reference_audio), prompt.reference_text or ""
        return spoken_frames(encode_file(self._codec, file, said))

    def is_end(self, frames: Tensor) -> Tensor:
        return is_end(frames)

    def decode(self, frames: Tensor) -> Floats:
        return self._codec.decode(latents_of(frames))


def load(setup: Setup["BlockFlowSettings"]) -> BatchSpeaker:
    model = _BlockFlow(setup)
    return FlowSpeaker(model, model.read, setup.settings)
