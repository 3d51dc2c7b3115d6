"""The named scoring rules. A released version of one never changes its answers."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Literal

from readback.texts.language import Language

RulesName = Literal["standard", "numbers", "spoken", "seed-tts-eval"]
Tokeniser = Callable[[str, str], tuple[list[str], list[str]]]

_resolve = cache(pkgutil.resolve_name)


@dataclass(frozen=True)
class Rules:
    version: int
    en: str  # a Tokeniser by name, so that English rounds never load Chinese dictionaries
    zh: str
    pooled: bool = True  # else a table's rate is the mean of its rows' rates

    def modules(self) -> list[str]:
        return [f"readback.score.{each.partition(':')[0]}" for each in (self.en, self.zh)]

    def tokeniser(self, language: Language) -> Tokeniser:
        return _resolve(f"readback.score.{self.en if language == 'en' else self.zh}")


RULES: dict[RulesName, Rules] = {
    "standard": Rules(1, "english:standard", "chinese:standard"),
    "numbers": Rules(1, "english:numbers", "chinese:numbers"),
    "spoken": Rules(1, "english:spoken", "chinese:spoken"),
    "seed-tts-eval": Rules(1, "seed_tts_eval:english", "seed_tts_eval:chinese", pooled=False),
}
