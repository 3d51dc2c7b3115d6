"""The adapter for a user's own class."""

import os
import pkgutil
import sys
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from readback.adapter import Floats, Prompt, Setup, Speaker, Speech
from readback.keys import without_keys

if TYPE_CHECKING:
    from readback.config.systems.python import OwnClassSettings, PythonSettings


class Checked:
    """Takes arrays, tensors and lists as models really return them."""

    def __init__(self, speaker: Speaker) -> None:
        self._speaker = speaker

    def speak(self, prompt: Prompt) -> Speech:
        speech = self._speaker.speak(prompt)
        if not isinstance(speech, Speech):
            raise TypeError(f"speak returned {type(speech).__name__}, not readback.adapter.Speech")
        tokens = (
            None
            if speech.tokens is None
            else _array(speech.tokens).astype(np.int64).ravel().tolist()
        )
        return replace(
            speech,
            samples=as_floats(speech.samples, speech.sample_rate),
            sample_rate=int(speech.sample_rate),
            tokens=tokens,
            fault=speech.fault and without_keys(str(speech.fault)),
        )


def as_floats(given: Any, rate: int) -> Floats:
    samples = np.atleast_1d(_array(given).squeeze())
    if samples.dtype == np.int16:
        samples = samples / 32_768
    if samples.ndim > 1 or samples.dtype.kind != "f" or int(rate) < 1:
        raise ValueError("Speech needs one channel of floats or int16, and a rate above 0")
    return samples.astype(np.float32)


def _array(values: Any) -> NDArray[Any]:
    if hasattr(values, "detach"):  # a torch tensor; numpy has no bfloat16
        values = values.detach().cpu()
        values = values.float() if values.is_floating_point() else values
    return np.asarray(values)


def own_object(settings: "OwnClassSettings") -> Any:
    os.chdir(settings.folder)  # so that paths among its options are from the round file
    sys.path.insert(0, str(settings.folder))
    return pkgutil.resolve_name(settings.model)(**settings.options)


def load(setup: Setup["PythonSettings"]) -> Speaker:
    return Checked(own_object(setup.settings))
