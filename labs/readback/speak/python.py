"""The adapter for a user's own class."""

import os
import pkgutil
import sys
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from readback.adapter import Prompt, Setup, Speaker, Speech

if TYPE_CHECKING:
    from readback.config.systems.python import PythonSettings


class _Checked:
    """Takes arrays, tensors and lists as models really return them."""

    def __init__(self, speaker: Speaker) -> None:
        self._speaker = speaker

    def speak(self, prompt: Prompt) -> Speech:
        speech = self._speaker.speak(prompt)
        if not isinstance(speech, Speech):
            raise TypeError(f"speak returned {type(speech).__name__}, not readback.adapter.Speech")
        samples = np.atleast_1d(_array(speech.samples).squeeze())
        if samples.dtype == np.int16:
            samples = samples / 32_768
        if samples.ndim > 1 or samples.dtype.kind != "f" or int(speech.sample_rate) < 1:
            raise ValueError("Speech needs one channel of floats or int16, and a rate above 0")
        tokens = (
            None
            if speech.tokens is None
            else _array(speech.tokens).astype(np.int64).ravel().tolist()
        )
        return Speech(
            samples.astype(np.float32),
            int(speech.sample_rate),
            tokens,
            speech.fault and str(speech.fault),
        )


def _array(values: Any) -> NDArray[Any]:
    if hasattr(values, "detach"):  # a torch tensor; numpy has no bfloat16
        values = values.detach().cpu()
        values = values.float() if values.is_floating_point() else values
    return np.asarray(values)


def load(setup: Setup["PythonSettings"]) -> Speaker:
    os.chdir(setup.settings.folder)  # so that paths among its options are from the round file
    sys.path.insert(0, str(setup.settings.folder))
    return _Checked(pkgutil.resolve_name(setup.settings.model)(**setup.settings.options))
