"""Training sentences, made from the usage examples in WordNet."""

import random
import re
from pathlib import Path

from readback.errors import InputError

_EXAMPLE = re.compile(r'"([A-Za-z][A-Za-z ,\'-]{8,140})[.?!]?"')
_LINKS = (", and ", ", but ", ", ", "; ", " and ", " because ", ", so ", " while ", ": ", ", then ")
_UNITS = ("metres", "litres", "degrees", "grams", "percent", "miles", "minutes", "dollars", "hours")
_ENDINGS = {".": 70, ",": 14, "?": 8, "!": 2, ";": 3, "": 3}


def read_examples(wordnet: Path) -> list[str]:
    files = sorted(wordnet.glob("data.*"))
    if not files:
        raise InputError(
            f"{wordnet}: no WordNet data.* files. Install Debian's wordnet-base, "
            "or set `wordnet` in the recipe to the dict folder of WordNet 3.0"
        )
    found = (_EXAMPLE.findall(file.read_text(encoding="latin-1")) for file in files)
    return sorted({example.strip(" ,") for examples in found for example in examples})


def compose(examples: list[str], count: int, seed: int) -> list[str]:
    """WordNet's examples are short and plain, so add clauses, numbers and fragments."""
    rng = random.Random(seed)
    return [_sentence(examples, rng) for _ in range(count)]


def _sentence(examples: list[str], rng: random.Random) -> str:
    words = rng.choice(examples).split()
    if rng.random() < 0.08:
        words = rng.sample(words, 1) if rng.random() < 0.5 else words[:3]
    elif rng.random() < 0.2:
        words.insert(rng.randrange(len(words) + 1), _number(rng))
    text = " ".join(words)
    for _ in range(rng.choices((0, 1, 2), (55, 35, 10))[0] if len(words) > 3 else 0):
        text += rng.choice(_LINKS) + rng.choice(examples)
    return text[0].upper() + text[1:] + rng.choices(list(_ENDINGS), list(_ENDINGS.values()))[0]


def _number(rng: random.Random) -> str:
    return rng.choice(
        (
            f"at {rng.randint(1, 12)}:{rng.randrange(60):02}",
            f"{rng.randrange(100)}.{rng.randrange(100)} {rng.choice(_UNITS)}",
            f"{rng.randrange(2, 100)} {rng.choice(_UNITS)}",
            f"{rng.randrange(10 ** rng.randint(1, 5)):,}",
            f"in {rng.randint(1700, 2040)}",
        )
    )
