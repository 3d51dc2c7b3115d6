"""Fresh inputs for the benchmarks: our unseen sentences, shuffled and spoken anew."""

import json
import random
from collections.abc import Iterable, Iterator, Mapping
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np

from readback.adapter import Floats
from readback.audio import Audio
from readback.config.systems.piper import TEACHER_VOICE, piper_voice
from readback.models.piper_voice import SeededPiper
from readback.shipped import HOME

_VOICES = (TEACHER_VOICE, "en_US-john-medium")
_LONG_SECONDS = (15, 60)  # a last sentence takes it up to five further


def shipped_texts(name: str) -> list[str]:
    lines = (HOME / "data" / "texts" / f"{name}.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line)["text"] for line in lines]


def sentences(rng: random.Random) -> Iterator[str]:
    listed = shipped_texts("heldout-sentences")
    while True:
        yield from rng.sample(listed, len(listed))


def recordings(rng: random.Random, minutes: float, *, long: bool) -> Iterator[tuple[str, Audio]]:
    voices = cycle([SeededPiper(piper_voice(name).fetch(), 2) for name in _VOICES])
    to_say, left = sentences(rng), 60 * minutes
    while left > 0:
        voice, wanted = next(voices), rng.uniform(*_LONG_SECONDS) if long else 0
        texts, parts = [], list[Floats]()
        while sum(len(each) for each in parts) <= wanted * voice.sample_rate:
            texts.append(next(to_say))
            parts.append(voice.say(texts[-1], rng.getrandbits(31)) * 0.9)
        left -= sum(map(len, parts)) / voice.sample_rate
        yield " ".join(texts), Audio.from_floats(np.concatenate(parts), voice.sample_rate)


def recorded_round(folder: Path, recorded: Iterable[tuple[str, Audio]]) -> Path:
    (folder / "wavs").mkdir(parents=True)
    texts = []
    for number, (text, audio) in enumerate(recorded):
        (folder / "wavs" / f"{number}.wav").write_bytes(audio.wav())
        texts.append(text)
    return round_of(folder, texts, systems=[{"name": "it", "kind": "recordings", "folder": "wavs"}])


def round_of(folder: Path, texts: Iterable[str], **keys: Any) -> Path:
    rows = ({"id": str(number), "text": text} for number, text in enumerate(texts))
    write_lines(folder / "texts.jsonl", rows)
    (folder / "round.yaml").write_text(json.dumps({"texts": "texts.jsonl", **keys}))
    return folder / "round.yaml"


def pairs(rng: random.Random, count: int) -> Iterator[dict[str, str]]:
    """Two sentences and a number, no two alike, against a copy with a word in ten wrong."""
    to_say = sentences(rng)
    for _ in range(count):
        words = f"{next(to_say)} {next(to_say)}".split()
        words.insert(rng.randrange(len(words)), str(rng.randrange(2000)))
        heard = (rng.choice([*words, "", ""]) if rng.random() < 0.1 else each for each in words)
        yield {"reference": " ".join(words), "hypothesis": " ".join(heard), "language": "en"}


def write_lines(file: Path, rows: Iterable[Mapping[str, str]]) -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return file
