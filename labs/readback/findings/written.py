"""Things that are not written as they are said, such as `e.g.`, `VIII`, `3/4` or an address.

The scoring rules cannot know every reading of these, so words heard in their place prove nothing.
"""

import regex

from readback.findings.passage import Passage
from readback.texts.boundaries import is_abbreviation
from readback.texts.language import has_han

_CHUNK = {
    "en": regex.compile(r"[^\s—–]+"),
    "zh": regex.compile(r"\p{Han}|[^\s\p{Han}，。；：！？、]+"),
}
_PUNCTUATION = ".,;:!?…-'\"‘’“”()[]《》（）"
_NUMBER = regex.compile(r"[$€£]?\d+(?:[.,:]\d+)*(?:%|st|nd|rd|th)?")
_WORD = regex.compile(r"(?=.*(?i:[aeiouy]))\p{L}\p{Ll}*(?:['’-]\p{L}\p{Ll}*)*")
_LONGEST_CHUNK = 200  # characters
_MOST_SPELT = 2  # plain words among them, which an alignment may have drawn in


def may_be_read_as(text: Passage, run: range, words: int) -> bool:
    """Whether a run, or an empty one's neighbours, could take so many: about one a character."""
    beside = range(max(run.start - 1, 0), min(run.start + 1, len(text.tokens)))
    start, end = text.offsets(run or beside)
    around = _CHUNK[text.language].finditer(
        text.text, max(start - _LONGEST_CHUNK, 0), end + _LONGEST_CHUNK
    )
    chunks = [each[0] for each in around if each.start() < end and each.end() > start]
    unspelt = [chunk for chunk in chunks if not _is_spelt(chunk, text)]
    return len(chunks) - len(unspelt) <= _MOST_SPELT and 0 < words <= sum(map(len, unspelt))


def _is_spelt(chunk: str, text: Passage) -> bool:
    word = chunk.strip(_PUNCTUATION)
    if not word or _NUMBER.fullmatch(word) or has_han(word):
        return True
    word = word.lower() if text.is_in_capitals else word
    return text.language == "en" and bool(_WORD.fullmatch(word)) and not is_abbreviation(word)
