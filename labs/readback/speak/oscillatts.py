"""The adapter for OscillaTTS."""

from pathlib import Path
from typing import TYPE_CHECKING

from torch import Tensor

from readback.adapter import Prompt, Setup, Speaker, Speech
from readback.audio import decode
from readback.models.oscillatts.shape import SAMPLE_RATE
from readback.models.oscillatts.voice import OscillaVoice

if TYPE_CHECKING:
    from readback.config.systems.oscillatts import OscillaTtsSettings


class _OscillaTts:
    def __init__(self, setup: Setup["OscillaTtsSettings"]) -> None:
        self._voice = OscillaVoice(setup.files["weights"], setup.settings.device, setup.threads)
        reference = setup.files.get("reference")
        self._own = self._like(reference) if reference else self._voice.named(setup.settings.voice)

    def speak(self, prompt: Prompt) -> Speech:
        style = self._like(Path(prompt.reference_audio)) if prompt.reference_audio else self._own
        return Speech(self._voice.say(prompt.text, style, prompt.seed), SAMPLE_RATE)

    def _like(self, reference: Path) -> Tensor:
        return self._voice.like(*decode(reference))


def load(setup: Setup["OscillaTtsSettings"]) -> Speaker:
    return _OscillaTts(setup)
