"""One text of a text set."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from readback.errors import InputError
from readback.texts.language import (
    LANGUAGE_NAMES,
    Language,
    has_han,
    is_sayable,
    parse_language,
    script_language,
)

LONGEST_TEXT = 400_000  # characters: about six hours of speech

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f]")

Role = Literal["main", "regression"]
SpeltLanguage = Annotated[Language, BeforeValidator(parse_language)]


def within_limit(text: str, place: object) -> str:
    """Before anything else reads it through."""
    if len(text) > LONGEST_TEXT:
        raise InputError(f"{place}: a text has at most {LONGEST_TEXT:,} characters; split it")
    return text


class Text(BaseModel):
    model_config = ConfigDict(frozen=True)

    id: str = Field(min_length=1)
    text: str = Field(max_length=LONGEST_TEXT)
    language: SpeltLanguage
    role: Role = "main"
    group: str | None = None  # such as an emotion; results are also given for each
    reference_audio: Path | None = None  # a voice to clone
    reference_text: str | None = None  # what is said in it

    @model_validator(mode="after")
    def _is_speakable_in_its_language(self) -> Self:
        if not is_sayable(self.text):
            raise ValueError("the text has nothing to say; fill it in or remove it")
        if control := _CONTROL.search(self.text):  # a NUL, for one, makes the phonemiser raise
            raise ValueError(f"the text holds the control character {control[0]!r}; remove it")
        # Chinese may be full of Latin names, so it is wrong only with no Chinese at all.
        seen = script_language(self.text)
        if seen and seen != self.language and (seen == "zh" or not has_han(self.text)):
            raise ValueError(
                f"the language is {self.language} but the text looks {LANGUAGE_NAMES[seen]}; "
                f"write {seen}"
            )
        return self
