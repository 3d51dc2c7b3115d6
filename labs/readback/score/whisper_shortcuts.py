"""Spares Whisper's normaliser the work that cannot change a text. Its own rules still decide."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from types import ModuleType
from typing import Any

_WHOLE_TEXT = re.compile(r"\A.+", re.DOTALL)
_REMEMBERED_RUNS = 16_384


def with_shortcuts(english: ModuleType) -> Callable[[], Any]:
    """Makes normalisers from `whisper.normalizers.english`, loaded for Readback alone."""
    vars(english)["remove_symbols_and_diacritics"] = _by_table(
        english.remove_symbols_and_diacritics
    )

    def make() -> Any:
        normaliser = english.EnglishTextNormalizer()
        normaliser.replacers = {_WHOLE_TEXT: _where_present(normaliser.replacers)}
        numbers = normaliser.standardize_numbers
        numbers.process_words = _on_numbers_alone(numbers.process_words, numbers.words)
        return normaliser

    return make


def _by_table(clean: Callable[[str, str], str]) -> Callable[[str, str], str]:
    """After decomposing a text, it treats each character by itself."""

    @cache
    def table(keep: str) -> dict[int, str]:
        class Table(dict[int, str]):
            def __missing__(self, code: int) -> str:
                return self.setdefault(code, clean(chr(code), keep))

        return Table()

    return lambda text, keep: unicodedata.normalize("NFKD", text).translate(table(keep))


def _where_present(replacers: dict[str, str]) -> Callable[[re.Match[str]], str]:
    """Each pattern is plain letters between word boundaries."""
    rules = [(each.replace(r"\b", ""), re.compile(each), to) for each, to in replacers.items()]

    def replace(whole: re.Match[str]) -> str:
        text = whole[0]
        for letters, pattern, replacement in rules:
            if letters in text:
                text = pattern.sub(replacement, text)
        return text

    return replace


def _on_numbers_alone(
    process: Callable[[list[str]], Iterator[str]], number_words: set[str]
) -> Callable[[list[str]], list[str]]:
    """It passes any other word through, and remembers nothing from before one."""

    @lru_cache(_REMEMBERED_RUNS)
    def processed(*run: str) -> list[str]:
        return list(process(list(run)))

    def in_runs(words: list[str]) -> list[str]:
        done, run = [], []
        for word in words:
            if word in number_words or not word.isalpha():
                run.append(word)
            elif run:
                done += processed(*run, word)
                run = []
            else:
                done.append(word)
        return done + processed(*run)

    return in_runs
