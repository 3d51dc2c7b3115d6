"""A system of your own. This one hums a note for each word; put your model in its place."""

import numpy as np

from readback.adapter import Prompt, Speech

EOS, RATE = 0, 16_000


class MyVoice:
    def __init__(self, step_seconds: float) -> None:
        """Load the model here, which is not timed. `options` come as keyword arguments."""
        self.times = np.arange(int(step_seconds * RATE), dtype=np.float32) / RATE

    def speak(self, prompt: Prompt) -> Speech:
        """Draw all randomness from `prompt.seed`, and take at most `prompt.cap` steps."""
        pitches = np.random.default_rng(prompt.seed).integers(100, 300, len(prompt.text.split()))
        tokens = [*pitches.tolist(), EOS][: prompt.cap]
        notes = [np.sin(2 * np.pi * token * self.times) / 4 for token in tokens if token != EOS]
        return Speech(np.concatenate(notes), RATE, tokens)
