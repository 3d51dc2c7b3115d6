"""A block flow model of your own. This one hums a note for each word; put yours in its place."""

import torch
from torch import Tensor

from readback.adapter import Prompt
from readback.models.tcdbi import Velocity

FRAMES_PER_WORD, SAMPLES_PER_FRAME = 8, 160


class MyFlow:
    dim = 4  # a frame: its note, two spare values and the end flag
    sample_rate = 16_000

    def read(self, prompt: Prompt) -> Tensor:
        """Whatever holds for the whole request. Here it is the frames that the text calls for."""
        letters = torch.tensor([len(word) for word in prompt.text.split()])
        script = torch.zeros(len(letters) * FRAMES_PER_WORD + 1, self.dim)
        script[:-1, 0] = letters.repeat_interleave(FRAMES_PER_WORD)
        script[-1, -1] = 2
        return script

    def velocity(self, script: Tensor, past: Tensor) -> Velocity:
        """The field of the block after `past`. It is called once a block, so encode here."""

        def field(points: Tensor, times: Tensor) -> Tensor:
            slots = torch.arange(points.shape[1])
            goal = script[(len(past) + slots).clamp(max=len(script) - 1)]
            # Like a real model, it is less sure of frames that lie further from its past.
            doubt = slots[:, None] / 16 * torch.sin(5 * points.roll(1, -1))
            return (goal - points) / (1 - times[:, None, None]) + doubt

        return field

    def is_end(self, frames: Tensor) -> Tensor:
        return frames[..., -1] > 1

    def decode(self, frames: Tensor) -> Tensor:
        hertz = (100 + 20 * frames[:, 0]).repeat_interleave(SAMPLES_PER_FRAME)
        return torch.sin(2 * torch.pi * hertz.cumsum(0) / self.sample_rate) / 4
