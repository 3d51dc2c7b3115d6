"""The languages that Readback scores, and how to tell them apart."""

import unicodedata
from typing import Literal

import regex

Language = Literal["en", "zh"]
LANGUAGE_NAMES: dict[Language, str] = {"en": "English", "zh": "Chinese"}

_SPELLINGS: dict[str, Language] = {
    "en": "en", "eng": "en", "english": "en",
    "zh": "zh", "zho": "zh", "cmn": "zh", "chinese": "zh", "mandarin": "zh", "中文": "zh",
}  # fmt: skip
_HAN = regex.compile(r"\p{Han}")
_LATIN_WORD = regex.compile(r"\p{Latin}+")
_OTHER_LETTER = regex.compile(r"[^\P{L}\p{Han}\p{Latin}]")
_SAYABLE = regex.compile(r"[\p{L}\p{N}]")


def parse_language(written: object) -> Language:
    """Accepts `en`, `EN`, `en-US`, `English` and the like."""
    language = _SPELLINGS.get(regex.split("[-_]", str(written).strip().lower())[0])
    if language is None:
        raise ValueError(f"unknown language {written!r}; write en or zh")
    return language


def script_language(text: str) -> Language | None:
    """The language whose script most of the text is in; None for digits alone or another script."""
    han, latin, other = (len(each.findall(text)) for each in (_HAN, _LATIN_WORD, _OTHER_LETTER))
    if max(han, latin) <= other:
        return None
    return "zh" if han >= 2 * latin else "en"  # a Chinese word has about two characters


def has_han(text: str) -> bool:
    return bool(_HAN.search(text))


def is_sayable(text: str) -> bool:
    return bool(_SAYABLE.search(text))


def nfkc(text: str) -> str:
    return unicodedata.normalize("NFKC", text)
