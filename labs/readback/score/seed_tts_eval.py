"""Seed-TTS-eval's own rule: no NFKC, no number rules, and punctuation deleted without a space."""

import string

import zhconv
import zhon.hanzi

_PUNCTUATION = str.maketrans("", "", zhon.hanzi.punctuation + string.punctuation.replace("'", ""))


def english(reference: str, hypothesis: str) -> tuple[list[str], list[str]]:
    expected, heard = (
        text.translate(_PUNCTUATION).lower().split() for text in (reference, hypothesis)
    )
    return expected, heard


def chinese(reference: str, hypothesis: str) -> tuple[list[str], list[str]]:
    texts = (reference, zhconv.convert(hypothesis, "zh-cn"))  # the transcript alone is simplified
    expected, heard = (list("".join(text.translate(_PUNCTUATION).split())) for text in texts)
    return expected, heard
