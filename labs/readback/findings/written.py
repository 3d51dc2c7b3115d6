"""Things that are not written as they are said, such as `e.g.`, `VIII`, `3/4` or an address.

The scoring rules cannot know every reading of these, so words heard in their place prove nothing.
"""

import regex

from readback.findings.passage import Passage
from readback.texts.boundaries import is_abbreviation

_CHUNK = {"en": regex.compile(r"[^\s—–]+"), "zh": regex.compile(r"[^\s\p{Han}，。；：！？、]+")}
_PUNCTUATION = ".,;:!?…-'\"‘’“”()[]《》（）"
_NUMBER = regex.compile(r"[$€£]?\d+(?:[.,:]\d+)*(?:%|st|nd|rd|th)?")
_WORD = regex.compile(r"(?=.*(?i:[aeiouy]))\p{L}\p{Ll}*(?:['’-]\p{L}\p{Ll}*)*")
_LONGEST_CHUNK = 200  # characters


def unspelt_characters(text: Passage, run: range) -> int:
    """In and beside a run. A reading takes at most about a word for each."""
    start, end = text.offsets(
        run if run else range(max(run.start - 1, 0), min(run.start + 1, len(text.tokens)))
    )
    around = _CHUNK[text.language].finditer(
        text.text, max(start - _LONGEST_CHUNK, 0), end + _LONGEST_CHUNK
    )
    chunks = (each[0] for each in around if each.start() < end and each.end() > start)
    return sum(len(chunk) for chunk in chunks if not _is_spelt(chunk, text))


def _is_spelt(chunk: str, text: Passage) -> bool:
    word = chunk.strip(_PUNCTUATION)
    if not word or _NUMBER.fullmatch(word):
        return True
    word = word.lower() if text.is_in_capitals else word
    return text.language == "en" and bool(_WORD.fullmatch(word)) and not is_abbreviation(word)
