"""Keeping keys out of results and logs. Only the standard library, since workers use it."""

import os
import re
from collections.abc import Iterator

_NAME = re.compile(
    r"(^|[_-])(api[_-]?key|key|secret|password|authorization|credentials?)($|[_-](key|token)$)"
    r"|^token$|(access|api|auth|bearer|hf|hub|session)[_-]?token$",
    re.IGNORECASE,
)
_SHORTEST = 8  # characters; a musical key, for one, is shorter


def keys_in(value: object, name: str = "") -> Iterator[str]:
    """The names, at any depth of JSON, whose values look like keys."""
    if isinstance(value, dict):
        for inner, each in value.items():
            yield from keys_in(each, str(inner))
    elif isinstance(value, list):
        for each in value:
            yield from keys_in(each, name)
    elif isinstance(value, str) and len(value) >= _SHORTEST and _NAME.search(name):
        yield name


def without_keys(text: str) -> str:
    """A client's error often quotes the request that it sent."""
    for name, value in os.environ.items():
        if len(value) >= _SHORTEST and (_NAME.search(name) or name.endswith("_TOKEN")):
            text = text.replace(value, "[key]")
    return text
