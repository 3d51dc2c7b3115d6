"""Short errors that every ASR makes alike, which are therefore likely to be the voice's."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

import regex
from jellyfish import metaphone
from rapidfuzz.distance import OSA

from readback.config.round import Thresholds
from readback.findings.claim import WEAKEST, Claim
from readback.findings.overlaps import overlapping
from readback.findings.passage import Passage
from readback.findings.runs import kind_of_loss
from readback.findings.witness import Witness

# With the homophones that an ASR may write for them. Chinese tokens are pinyin.
_NEGATIONS = frozenset(
    "no know not knot never none nun nor neither nothing nobody cannot without "
    "bu2 bu4 mei2 bie2 wu2".split()
)
# Readers swallow these, and ASRs miss them.
_SMALL_WORDS = frozenset(
    "a an the and or but so that this then as of to in on at by for with from i you he she it we "
    "they his her its their is are was were be has have had will would do does did".split()
)
_DIGITS = frozenset("ling2 yi1 yi2 yi4 er4 san1 si4 wu3 liu4 qi1 ba1 jiu3".split())
_CHINESE_NEGATION = regex.compile("[不没沒别別无無]")
_CHINESE_DIGIT = regex.compile(r"[\d零一二两兩三四五六七八九]")
_FEWEST_CONSONANTS = 2


def shared_errors(witnesses: Sequence[Witness], thresholds: Thresholds) -> Iterator[list[Claim]]:
    """Each as a claim of every ASR, which is strong if a listener would miss something."""
    if len(witnesses) < 2:
        return
    text = witnesses[0].expected
    differences = [
        (each, text.whole_words(found.expected))
        for each in witnesses
        for found in each.differences()
    ]
    for group in overlapping(differences, lambda difference: difference[1]):
        if len({witness for witness, _ in group}) < len(witnesses):
            continue
        due = range(min(run.start for _, run in group), max(run.stop for _, run in group))
        claims = [Claim(each, "short_error", due, each.heard_for(due), 1) for each in witnesses]
        if _margin(claims, Passage.letters) <= 0 or all(map(_lacks_only_a_colon, claims)):
            continue
        loss = None if any(claim.heard for claim in claims) else kind_of_loss(text, due)
        if loss in ("missing_start", "missing_end"):
            yield [claim._replace(kind=loss) for claim in claims]
            continue
        matters = (
            _sounds_different(claims, thresholds.shared_letters[text.language])
            or all(map(_changes_a_negation, claims))
            or all(map(_changes_a_number, claims))
        )
        yield [claim._replace(strength=1 if matters else WEAKEST) for claim in claims]


def _margin(claims: list[Claim], sound_of: Callable[[Passage, range], str]) -> int:
    """By how much the ASRs are nearer to each other than any of them is to the text."""
    expected = sound_of(claims[0].witness.expected, claims[0].expected)
    heard = [sound_of(claim.witness.heard, claim.heard) for claim in claims]
    apart = max(OSA.distance(*pair) for pair in combinations(heard, 2))
    return min(OSA.distance(expected, each) for each in heard) - apart


def _lacks_only_a_colon(claim: Claim) -> bool:
    """In Chinese, Whisper writes 545 for 5:45."""
    expected, heard = claim.witness.expected, claim.witness.heard
    return expected.quote(claim.expected).replace(":", "") == heard.quote(claim.heard)


def _sounds_different(claims: list[Claim], letters: int) -> bool:
    text, due = claims[0].witness.expected, claims[0].expected
    if _margin(claims, Passage.letters) < letters:
        return False
    # English spelling can differ much where the sound differs little or not at all.
    return text.language == "zh" or (
        _margin(claims, _consonants) >= max(_FEWEST_CONSONANTS, len(_consonants(text, due)) / 2)
        and _margin(claims, _without_small_words) >= letters
    )


def _consonants(side: Passage, run: range) -> str:
    return metaphone(side.letters(run))


def _without_small_words(side: Passage, run: range) -> str:
    return "".join(side.sounds[index] for index in run if side.tokens[index] not in _SMALL_WORDS)


def _changes_a_negation(claim: Claim) -> bool:
    def negates(side: Passage, run: range) -> bool:
        is_written = side.language == "en" or _CHINESE_NEGATION.search(side.quote(run))
        return bool(is_written) and any(side.tokens[index] in _NEGATIONS for index in run)

    expected, heard = claim.witness.expected, claim.witness.heard
    return negates(expected, claim.expected) != negates(heard, claim.heard)


def _changes_a_number(claim: Claim) -> bool:
    """Both sides must be numbers, since "for" may be an ASR's way to write "four"."""
    expected = _number(claim.witness.expected, claim.expected)
    heard = _number(claim.witness.heard, claim.heard)
    return bool(expected and heard and expected != heard)


def _number(side: Passage, run: range) -> list[str]:
    if side.language == "zh":
        digits = [side.sounds[index] for index in run if side.tokens[index] in _DIGITS]
        return digits if _CHINESE_DIGIT.search(side.quote(run)) else []
    # With its neighbours, so that a digit that was lost or added counts too.
    around = side.tokens[max(run.start - 1, 0) : run.stop + 1]
    is_numeric = all(not side.tokens[index].isalpha() for index in run)
    return [token for token in around if token.isdigit() or token == "."] if is_numeric else []
