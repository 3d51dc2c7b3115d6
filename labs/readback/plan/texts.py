"""A round's texts, read once and checked against their frozen hashes."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from typing import Any

from pydantic import ValidationError
from rapidfuzz.distance import OSA

from readback.config.round import TextSet
from readback.errors import InputError, explain
from readback.files import file_sha256
from readback.texts.formats import COLUMNS, read_rows
from readback.texts.language import is_sayable, script_language
from readback.texts.text import Text, within_limit

MOST_TEXTS = 250_000

# One slip, unless a name is long, or so short that one makes another name, such as `uid`.
_SLIPS = {"id": 0, "language": 2, "reference_audio": 2, "reference_text": 2}


def freeze(text_sets: Iterable[TextSet]) -> list[Text]:
    texts: list[Text] = []
    places: dict[str, str] = {}
    for text_set in text_sets:
        rows = list(islice(read_rows(text_set.file), MOST_TEXTS - len(texts) + 1))
        if len(texts) + len(rows) > MOST_TEXTS:
            raise InputError(
                f"{text_set.file}:{rows[-1][0]}: a round has at most {MOST_TEXTS:,} texts; "
                "put the rest in another"
            )
        _refuse_if_edited(text_set)
        if not rows:
            raise InputError(f"{text_set.file}: no texts in it")
        for position, (line, row) in enumerate(rows, 1):
            place = f"{text_set.file}:{line}"
            if misspelt := _misspelt(tuple(row)):
                raise InputError(f"{place}: {misspelt}")
            text = _text({"id": f"{text_set.file.stem}-{position}"} | row, text_set, place)
            if text.id in places:
                raise InputError(
                    f"{place}: the id {text.id!r} is already used at {places[text.id]}; rename one"
                )
            places[text.id] = place
            texts.append(text)
    return texts


def _refuse_if_edited(text_set: TextSet) -> None:
    if text_set.sha256 and (found := file_sha256(text_set.file)) != text_set.sha256.lower():
        raise InputError(
            f"{text_set.file}: this set was frozen as {text_set.sha256} and is now {found}. "
            "Restore it, and put edited texts in a set of their own"
        )


@lru_cache
def _misspelt(keys: tuple[str, ...]) -> str | None:
    """Other columns are ignored, but not one that is nearly a column that the row lacks."""
    lacking = [column for column in COLUMNS if column not in keys]
    for key in (each for each in keys if each not in COLUMNS):
        for meant in lacking:
            if OSA.distance(key, meant) <= _SLIPS.get(meant, 1):
                return f"unknown key {key!r}; write {meant!r}, or a name less like it"
    return None


def _text(row: dict[str, Any], text_set: TextSet, place: str) -> Text:
    row = {key: value.strip() if isinstance(value, str) else value for key, value in row.items()}
    text = row.get("text")
    if not isinstance(text, str) or not is_sayable(within_limit(text, place)):
        raise InputError(f"{place}: no `text` with something to say; fill it in or remove the row")
    language = row.get("language") or text_set.language or script_language(text)
    if not language:
        raise InputError(
            f"{place}: cannot tell the language; give `language` (en or zh) for the row or the set"
        )
    audio = row.get("reference_audio")
    tidied = {
        "text": text.replace("\r\n", "\n"),
        "language": language,
        "role": str(row.get("role") or text_set.role).lower(),
        "group": row.get("group") or None,
        "reference_audio": text_set.file.parent / str(audio) if audio else None,
        "reference_text": row.get("reference_text") or None,
    }
    try:
        return Text.model_validate(row | tidied)
    except ValidationError as error:
        raise InputError(f"{place}: {explain(error)}") from error
