"""One recording against its text, with no round around it."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import ValidationError
from tabulate import tabulate

from readback.audio import Audio, decode_file
from readback.config.asrs import AsrSettings
from readback.config.load import named_asr
from readback.config.round import Thresholds
from readback.errors import InputError, explain
from readback.findings.examine import examine
from readback.judge.outcomes import judge
from readback.listen.hearing import Recogniser
from readback.plan.identity import weights_digest
from readback.report.wording import KIND_NAMES, tell
from readback.score.edits import score
from readback.speak.python import as_floats
from readback.store.records import Content, Finding, Hearing, Outcome, Record
from readback.texts.language import LANGUAGE_NAMES, Language, script_language
from readback.texts.text import Text, within_limit
from readback.waveform import inspect
from readback.worker.runtime import missing_for

Recording = str | os.PathLike[str] | tuple[ArrayLike, int]  # a file, or mono samples and their rate

# Those that the thresholds were tested with, and that need no environment of their own.
_DEFAULT_ASRS = {"en": ("whisper-base", "wav2vec2"), "zh": ("whisper-small", "whisper-base")}


class ScoredHearing(Hearing):
    """With its edits under the `spoken` rules."""

    n: int
    s: int
    d: int
    i: int


class Checked(Record):
    outcome: Outcome
    content: Content
    language: Language
    seconds: float
    findings: list[Finding]
    transcripts: dict[str, ScoredHearing]  # by ASR

    @property
    def is_complete(self) -> bool:
        return self.outcome == "complete"

    def __str__(self) -> str:
        rates = (
            f"{asr} {each.s + each.d + each.i}/{each.n}" for asr, each in self.transcripts.items()
        )
        rows = [
            (told.when, KIND_NAMES[told.kind], told.words, told.standing, ", ".join(told.asrs))
            for told in tell(self.findings)
        ]
        verdict = f"{self.outcome}: {self.seconds:.1f} s; errors: {', '.join(rates)}"
        return f"{verdict}\n{tabulate(rows, tablefmt='plain', disable_numparse=True)}".rstrip()


class Checker:
    """Keeps its ASRs loaded from one recording to the next, until it is closed."""

    def __init__(
        self, asrs: Sequence[str] | None = None, thresholds: Mapping[str, Any] | None = None
    ) -> None:
        self._names = [asrs] if isinstance(asrs, str) else asrs
        self._recognisers: dict[str, Recogniser] = {}
        try:
            self._thresholds = Thresholds.model_validate(thresholds or {})
        except ValidationError as error:
            raise InputError(f"thresholds: {explain(error)}") from error

    def check(self, audio: Recording, text: str, language: str | None = None) -> Checked:
        """Without a language, the text's script decides."""
        due, sound = _text(text, language), _audio(audio)
        asrs = self.asrs_for(due.language)
        threads = max((os.cpu_count() or 1) // len(asrs), 1)
        for asr in (each for each in asrs if each.name not in self._recognisers):
            self._recognisers[asr.name] = _recogniser(asr, due.language, threads)
        with ThreadPoolExecutor() as pool:
            heard = pool.map(
                lambda asr: self._recognisers[asr.name].hear(sound, due.language), asrs
            )
            hearings = {asr.name: hearing for asr, hearing in zip(asrs, heard, strict=True)}

        seconds = len(sound.samples) / sound.rate
        whole = [(0.0, seconds)]
        findings = examine(
            due.text, due.language, hearings, inspect(sound), whole, self._thresholds
        )
        _, content, outcome = judge(["UNKNOWN"], findings)
        return Checked(
            outcome=outcome,
            content=content,
            language=due.language,
            seconds=round(seconds, 3),
            findings=findings,
            transcripts={
                asr: ScoredHearing(
                    **vars(hearing),
                    **score(due.text, hearing.text, due.language, "spoken").counts(),
                )
                for asr, hearing in hearings.items()
            },
        )

    def asrs_for(self, language: Language) -> list[AsrSettings]:
        asrs = [named_asr(name) for name in dict.fromkeys(self._names or _DEFAULT_ASRS[language])]
        if deaf := [asr.name for asr in asrs if not asr.knows(language)]:
            raise InputError(f"{deaf[0]} does not hear {LANGUAGE_NAMES[language]}")
        return asrs

    def close(self) -> None:
        while self._recognisers:
            self._recognisers.popitem()[1].close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def check(
    audio: Recording, text: str, language: str | None = None, asrs: Sequence[str] | None = None
) -> Checked:
    with Checker(asrs) as checker:
        return checker.check(audio, text, language)


def _text(text: str, language: str | None) -> Text:
    text = within_limit(text.replace("\r\n", "\n").strip(), "the text")
    if not (language := language or script_language(text)) and text:
        raise InputError("cannot tell the text's language; give it (en or zh)")
    try:
        return Text.model_validate({"id": "text", "text": text, "language": language or "en"})
    except ValidationError as error:
        raise InputError(explain(error)) from error


def _audio(recording: Recording) -> Audio:
    if isinstance(recording, tuple):
        try:
            samples, rate, place = as_floats(*recording), recording[1], "the samples"
        except ValueError as error:
            raise InputError(str(error)) from error
    else:
        (samples, rate), place = decode_file(Path(recording)), os.fspath(recording)
    if not np.isfinite(samples).all():
        raise InputError(f"{place}: not all finite, so there is no sound to check")
    return Audio.from_floats(samples, int(rate))


def _recogniser(asr: AsrSettings, language: Language, threads: int) -> Recogniser:
    if missing := missing_for(asr):
        raise InputError("; ".join(missing))
    try:
        asr.verify(asr.fetch(), {language})
    except ValueError as error:
        raise InputError(f"{asr.name}: {error}") from error
    return Recogniser(asr, weights_digest(asr), threads)
