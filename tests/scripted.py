"""Tones with scripted transcripts, through every stage, for what real models seldom do."""

import json
from typing import NamedTuple

import numpy as np
import pytest
import regex
import soundfile

from readback.adapter import Heard
from readback.worker.process import OnDemand
from support import staged, write_json_lines

EOS, RATE = 2150, 16_000
WORD_SECONDS = 0.25
ASRS = ("first", "second")
# The store tells ASRs apart by their settings.
ROUND = {
    "texts": "t.jsonl",
    "asrs": [
        {"name": name, "like": "whisper-tiny", "beam_size": n} for n, name in enumerate(ASRS, 1)
    ],
    "notebook": False,
}


def timed(said):
    """Each word or Chinese character, one after another."""
    words = regex.findall(r"\p{Han}|[^\s\p{Han}]+", said)
    return [(word, n * WORD_SECONDS, (n + 1) * WORD_SECONDS) for n, word in enumerate(words)]


def tone(seconds):
    return (np.sin(np.arange(round(RATE * seconds)) / 5) / 2).astype(np.float32)


class Reading(NamedTuple):
    said: str
    first_hears: str | None = None  # in place of what was said
    first_hits_cap: bool = False
    tokens: tuple[int, ...] = (7, EOS)
    seconds: float = 1.0


def scripted_round(home, texts, systems, **keys):
    """`systems` gives each one's Reading, or what it says, for each text's id."""
    home.mkdir(exist_ok=True)
    write_json_lines(home / "t.jsonl", [{"id": id_, "text": text} for id_, text in texts.items()])
    readings, listed = {}, []
    for system, script in systems.items():
        (home / system).mkdir()
        listed += [{"name": system, "kind": "recordings", "folder": system, "eos_token": EOS}]
        for id_, given in script.items():
            reading = Reading(given) if isinstance(given, str) else given
            samples = tone(len(timed(reading.said)) * WORD_SECONDS)
            # Its length tells the ASRs which reading they are hearing.
            while len(samples) and readings.setdefault(len(samples), reading) != reading:
                samples = samples[:-1]
            soundfile.write(home / system / f"{id_}.wav", samples, RATE)
            sidecar = {"tokens": reading.tokens, "cap": 192, "seconds": reading.seconds}
            if system != "people":
                (home / system / f"{id_}.json").write_text(json.dumps(sidecar))
    listed = [each for each in listed if each["name"] != "people"]
    (home / "r.yaml").write_text(json.dumps(ROUND | {"systems": listed} | keys))

    def listen(worker, fields, samples):
        reading, is_first = readings[len(samples)], worker._model.name == ASRS[0]
        assert fields["language"] == ("zh" if regex.search(r"\p{Han}", reading.said) else "en")
        heard = reading.first_hears if is_first and reading.first_hears else reading.said
        capped = [0] if is_first and reading.first_hits_cap else []
        return Heard(heard, len(samples) / RATE, capped, words=timed(heard))._asdict()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(OnDemand, "ask", listen)
        return staged(home / "r.yaml", home / "results")
