"""The teacher's latents as a continuous codec: three of its frames in one, at 28.7 a second."""

from pathlib import Path

import torch
from torch import Tensor

from readback.adapter import Floats
from readback.models.components import Components
from readback.models.phonemes import Phonemiser
from readback.models.teacher import SAMPLE_RATE, SAMPLES_PER_FRAME, Decoder, Teacher

COMPONENTS = 16
WIDEST_STRETCH = 1.3  # of the teacher's time, either way, that models learn
_STACKED = 3


class PiperCodec:
    sample_rate = SAMPLE_RATE

    def __init__(self, components: Components, voice: Path, threads: int) -> None:
        self._components, self._teacher = components, Teacher(voice, None, threads)
        self._phonemiser, self._decoder = Phonemiser(voice), Decoder(voice, threads)

    def ids(self, text: str) -> Tensor:
        sentences = self._phonemiser.sentences(text)
        return torch.tensor([each for ids in sentences for each in ids], dtype=torch.long)

    def encode(self, samples: Floats, text: str) -> Tensor:
        """Piper has no encoder, so this is the teacher reading the text in the recording's time."""
        priors = [self._teacher(ids) for ids in self._phonemiser.sentences(text)]
        if not priors:
            raise ValueError("this codec needs the words of the reference recording")
        means = torch.cat([torch.from_numpy(prior.mean) for prior in priors])
        durations = torch.cat([torch.from_numpy(prior.frames) for prior in priors])
        stretch = len(samples) / SAMPLES_PER_FRAME / int(durations.sum())
        stretch = min(max(stretch, 1 / WIDEST_STRETCH), WIDEST_STRETCH)
        return stack(self._components.project(means), durations, stretch)

    def decode(self, latents: Tensor) -> Floats:
        return self._decoder(
            self._components.restore(latents.cpu().reshape(-1, COMPONENTS)).numpy()
        )


def stack(points: Tensor, durations: Tensor, stretch: float) -> Tensor:
    """Each phoneme id's point and duration, to a reading that is `stretch` times as long."""
    owners = torch.repeat_interleave(durations)
    frames = max(round(len(owners) * stretch / _STACKED), 1)
    fine = frames * _STACKED
    owners = owners[((torch.arange(fine) + 0.5) * len(owners) / fine).long()]
    return points[owners].view(frames, -1)
