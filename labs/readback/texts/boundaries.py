"""Where punctuation ends a clause or a sentence."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

OPENERS = "([{“‘«「『（《〈【"
_CLOSERS = ")]}”’»」』）》〉】"
_CLAUSE_MARKS = ",;，；"
_SENTENCE_MARKS = ".!?…。！？．｡"

_URL_CHARACTER = r"[!#-&(-;=?-~]"
ADDRESS = (
    rf"(?<![A-Za-z0-9])(?:https?://|ftp://|www\.){_URL_CHARACTER}*[A-Za-z0-9/=]"
    r"|(?<![A-Za-z0-9._+-])[A-Za-z0-9._+-]++@[A-Za-z0-9.-]*[A-Za-z0-9]"
)
NUMBER = r"\d{1,3}(?:，\d{3})+(?!\d)(?:[.．]\d+)?|\d+(?:[.,:．：/]\d+)*"

_MARK = f"[{_CLAUSE_MARKS}{_SENTENCE_MARKS}]"
_CLOSER = f"[{regex.escape(_CLOSERS)}]"
# A straight quote closes unless a word follows it directly.
_STRAIGHT_CLOSER = r"""["'＂](?![\p{L}\p{N}])"""
_RUN = regex.compile(
    rf"{ADDRESS}|{NUMBER}|"
    rf"(?P<marks>{_MARK}(?:{_MARK}|{_CLOSER}|{_STRAIGHT_CLOSER}|[ ]\.(?!\w))*+)\s*+"
)
_WORD_BEFORE = regex.compile(r"(?r)[\p{Latin}\d.°]{0,40}")
_WORD_AFTER = regex.compile(rf"""[{regex.escape(OPENERS)}"']*(\p{{Han}}|\p{{L}}+|\d)""")
_LINE_START = regex.compile(r"(?r)(?:^|\n|[.:]\s)[ \t•⁃*-]*")
_REST_OF_A_TITLE = regex.compile(r"[^《》]{0,30}》")
_DOTTED = regex.compile(r"\d*(?:[.:]\d+)?(?:\p{L}{1,2}\.)+\p{L}")  # p.m, U.S, e.g, Ph.D

TITLES = frozenset(
    "Mr Mrs Ms Mx Dr Prof Rev Hon Sen Rep Gov Gen Col Lt Sgt Capt Maj Cpl Adm Pres Fr Mt "
    "Messrs".split()
)
_NEVER_LAST = TITLES | {"e.g", "i.e", "vs", "v", "cf", "viz", "mr", "mrs", "dr", "prof"}
_ABBREVIATIONS = frozenset(
    "st ave rd blvd ft co corp inc ltd bros jr sr etc al approx dept univ est ca pp vol "
    "ch eq ed esq jan feb apr jun jul aug sep sept oct nov dec mon tue tues thu thur "
    "thurs fri oz lb lbs tsp tbsp hr hrs".split()
)
# Most of these are plain words too.
_BEFORE_A_NUMBER = frozenset("no nos n° fig figs sec art mar min max ext tel apt".split())
_SENTENCE_STARTERS = frozenset(
    "A An The I He She It We You They This That These Those There Then But And So If In "
    "On At When What Where Why Who How His Her Our My Their Its Do Does Did Is Are Was "
    "Were Please After Before However".split()
)


class Boundary(NamedTuple):
    offset: int  # past the marks, their closers and the space that follows
    ends_sentence: bool


def is_abbreviation(word: str) -> bool:
    """Without its last dot."""
    return word in _NEVER_LAST or word.lower() in _ABBREVIATIONS


def boundaries(text: str) -> Iterator[Boundary]:
    quotes, counted_to = 0, 0
    for run in _RUN.finditer(text):
        marks, end = run["marks"], run.end()
        if not marks:
            continue
        quotes, counted_to = quotes + text.count('"', counted_to, end), end
        if end == run.end("marks") and text.startswith('"', end) and quotes % 2:
            end += 1  # Chinese puts no space after a closing straight quote
        if any(mark in marks for mark in _CLAUSE_MARKS):
            yield Boundary(end, ends_sentence=False)
        elif _ends_sentence(text, run):
            yield Boundary(end, ends_sentence=True)


def _ends_sentence(text: str, run: regex.Match[str]) -> bool:
    marks = run["marks"]
    following = _WORD_AFTER.match(text, run.end())
    after = following[1] if following else ""
    if marks[-1] not in _SENTENCE_MARKS and after.islower():
        return False  # "Stop!" she said.
    if any(mark in marks for mark in "!?。！？｡"):
        return not _REST_OF_A_TITLE.match(text, run.start())

    spaced = run.end() > run.end("marks")
    if "…" in marks or marks.count(".") > 1:
        return spaced and not after.islower()
    before = _WORD_BEFORE.match(text, endpos=run.start())
    word = before[0] if before else ""
    if not spaced and (after.isascii() or (word.isascii() and not after)):
        return False  # inside example.com or U.S.A.
    if (
        before
        and word.isdigit()
        and len(word) <= 2
        and _LINE_START.match(text, endpos=before.start())
    ):
        return False  # a list's "2."
    return _ends_after(word, after)


def _ends_after(word: str, after: str) -> bool:
    """Whether a full stop between these two words ends a sentence."""
    if word in _NEVER_LAST:
        return False
    is_initial = len(word) == 1 and word.isalpha()
    if is_initial or word.lower() in _ABBREVIATIONS or _DOTTED.fullmatch(word):
        return after in _SENTENCE_STARTERS
    return not (word.lower() in _BEFORE_A_NUMBER and after.isdigit())
