"""The adapter that checks the chain from tokens to waveform, with no talker in it."""

from typing import TYPE_CHECKING

import numpy as np
import torch

from readback.adapter import Prompt, Setup, Speaker, Speech
from readback.models.phonemes import Phonemiser
from readback.models.talker import Talker
from readback.models.teacher import SAMPLE_RATE, Decoder, Teacher

if TYPE_CHECKING:
    from readback.config.systems.talker import CodecSettings


class _Codec:
    """With and without quantising, the frames and the noise are the same, sample for sample."""

    def __init__(self, setup: Setup["CodecSettings"]) -> None:
        torch.set_num_threads(1)
        voice = setup.files["decoder"]
        self._codec = Talker.load(setup.files["weights"]).codec if setup.settings.quantise else None
        self._phonemiser, self._decoder = Phonemiser(voice), Decoder(voice, setup.threads)
        self._teacher = Teacher(voice, None, setup.threads)

    def speak(self, prompt: Prompt) -> Speech:
        priors = [self._teacher(ids) for ids in self._phonemiser.sentences(prompt.text)]
        latents = np.concatenate([prior.mean for prior in priors])
        if codec := self._codec:
            latents = codec.latents(codec.encode(codec.project(torch.from_numpy(latents)))).numpy()
        frames = np.concatenate([prior.frames for prior in priors])
        return Speech(self._decoder(latents.repeat(frames, axis=0)), SAMPLE_RATE)


def load(setup: Setup["CodecSettings"]) -> Speaker:
    return _Codec(setup)
