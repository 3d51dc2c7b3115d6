"""The file that `readback score` reads."""

from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from readback.errors import InputError, explain
from readback.inputs import json_lines
from readback.texts.text import LONGEST_TEXT, SpeltLanguage


class Pair(BaseModel):
    reference: str = Field(max_length=LONGEST_TEXT)
    hypothesis: str = Field(max_length=2 * LONGEST_TEXT)
    language: SpeltLanguage


def read_pairs(path: Path) -> list[Pair]:
    pairs = []
    for line, row in json_lines(path):
        try:
            pairs.append(Pair.model_validate(row))
        except ValidationError as error:
            raise InputError(f"{path}:{line}: {explain(error)}") from error
    if not pairs:
        raise InputError(f"{path}: no pairs in it")
    return pairs
