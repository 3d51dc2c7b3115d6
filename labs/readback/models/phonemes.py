"""Text to the phoneme ids of a Piper voice."""

import json
from functools import cache
from pathlib import Path

from piper.config import PiperConfig
from piper.phoneme_ids import phonemes_to_ids
from piper.phonemize_espeak import EspeakPhonemizer


class Phonemiser:
    """Calls espeak-ng directly: `PiperVoice` would read `[[...]]` in a text as phonemes."""

    def __init__(self, voice: Path) -> None:
        self.config = PiperConfig.from_dict(json.loads(Path(f"{voice}.json").read_bytes()))

    def sentences(self, text: str) -> list[list[int]]:
        """One list of ids a sentence, each with the voice's start and end marks."""
        spoken = espeak().phonemize(self.config.espeak_voice, text, self.config.vowel_clusters)
        return [phonemes_to_ids(each, self.config.phoneme_id_map) for each in spoken if each]


@cache
def espeak() -> EspeakPhonemizer:
    # One a process: initialising espeak-ng again leaves it reading freed phoneme tables.
    return EspeakPhonemizer()
