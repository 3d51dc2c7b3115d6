"""Audio for raters, at one rate and one loudness, so that neither gives a system away."""

import numpy as np
import soxr

from readback.audio import Audio
from readback.findings.sound import Loudness
from readback.waveform import inspect

_LEVEL = 10 ** (-26 / 20)  # the RMS of the sound between pauses
_ANCHOR_RATE = 7000  # which keeps what lies below 3.5 kHz
_SHORTEST_SECONDS = 0.5  # a failed request is rated too, so it must play


def levelled(audio: Audio, rate: int) -> Audio:
    """A clip that would not fit below full scale stays quieter."""
    samples, seconds = audio.floats(rate), len(audio.samples) / audio.rate
    (sounding,) = Loudness(inspect(audio), seconds).between((0, seconds))
    if sounding and samples.any():
        level = np.sqrt(np.square(samples, dtype=float).sum() / (sounding * rate))
        samples = samples * min(_LEVEL / level, 1 / np.abs(samples).max())
    missing = max(int(_SHORTEST_SECONDS * rate) - len(samples), 0)
    return Audio.from_floats(np.pad(samples, (0, missing)), rate)


def anchor(audio: Audio) -> Audio:
    low = soxr.resample(audio.floats(_ANCHOR_RATE), _ANCHOR_RATE, audio.rate)
    return Audio.from_floats(low, audio.rate)
