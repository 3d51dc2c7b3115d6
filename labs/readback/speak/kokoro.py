"""The adapter for Kokoro. It sends a text as it comes, and says so if the context cuts it."""

import json
from typing import TYPE_CHECKING

import numpy as np
from misaki.zh import ZHG2P

from readback.adapter import Prompt, Setup, Speaker, Speech
from readback.models.phonemes import espeak
from readback.models.sessions import open_session

if TYPE_CHECKING:
    from readback.config.systems.kokoro import KokoroSettings

_SAMPLE_RATE = 24_000
_CONTEXT = 510  # phoneme ids, between the two zeros
_STYLE_WIDTH = 256
# espeak-ng's symbols that Kokoro's English lacks, as its makers map them.
_ENGLISH_SYMBOLS = str.maketrans({"ʲ": "j", "r": "ɹ", "x": "k", "ɬ": "l"})


class _Kokoro:
    def __init__(self, setup: Setup["KokoroSettings"]) -> None:
        model = setup.files["model"]
        self._session = open_session(model, setup.threads)
        self._ids = json.loads((model.parents[1] / "tokenizer.json").read_bytes())["model"]["vocab"]
        self._voices = setup.settings.voice
        self._styles = {
            key: np.fromfile(setup.files[key], np.float32).reshape(_CONTEXT, 1, _STYLE_WIDTH)
            for key in self._voices
        }
        self._speed = np.array([setup.settings.speed], np.float32)
        self._mandarin = ZHG2P()

    def speak(self, prompt: Prompt) -> Speech:
        ids = [self._ids[symbol] for symbol in self._phonemes(prompt) if symbol in self._ids]
        feed = {
            "input_ids": np.array([[0, *ids[:_CONTEXT], 0]]),
            "style": self._styles[prompt.language][min(len(ids), _CONTEXT - 1)],
            "speed": self._speed,
        }
        fault = f"cut input: {_CONTEXT} of {len(ids)} phonemes fit" if len(ids) > _CONTEXT else None
        return Speech(self._session.run(None, feed)[0].ravel(), _SAMPLE_RATE, fault=fault)

    def _phonemes(self, prompt: Prompt) -> str:
        if prompt.language == "zh":
            return self._mandarin(prompt.text)[0]
        accent = "en" if self._voices["en"].startswith("b") else "en-us"  # bf_ and bm_ are British
        sentences = espeak().phonemize(accent, prompt.text)
        return " ".join(map("".join, sentences)).strip().translate(_ENGLISH_SYMBOLS)


def load(setup: Setup["KokoroSettings"]) -> Speaker:
    return _Kokoro(setup)
