"""What each clip of a test is. Raters never get this."""

from pathlib import Path
from typing import Literal, Self

from pydantic import ValidationError

from readback.errors import InputError, explain
from readback.inputs import read_text
from readback.rating.scales import TestKind
from readback.store.records import Record
from readback.texts.language import Language

KEY_FILE, RATERS_FOLDER, RESULTS_FILE = "key.json", "for-raters", "results.csv"
HIDDEN_REFERENCE, ANCHOR = "hidden reference", "3.5 kHz anchor"


class Clip(Record):
    text_id: str
    language: Language
    condition: str  # system/route, or one of MUSHRA's two


class Key(Record):
    format: Literal[1] = 1
    test: TestKind
    round: str  # its digest
    seeds: dict[str, int]  # of each condition's outputs; the first is the baseline
    clips: dict[str, Clip]

    @classmethod
    def of(cls, test: Path) -> Self:
        if not (test / KEY_FILE).is_file():
            raise InputError(
                f"{test}: has no {KEY_FILE}; name the folder that holds {RATERS_FOLDER}"
            )
        try:
            return cls.model_validate_json(read_text(test / KEY_FILE))
        except ValidationError as error:
            raise InputError(f"{test / KEY_FILE}: {explain(error)}") from error
