"""A round with its texts, checked for everything that can be known without a download."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Self

from readback.config.asrs import AsrSettings
from readback.config.load import load_round
from readback.config.round import Entrant, Round, Route
from readback.config.settings import ModelSettings
from readback.errors import InputError
from readback.files import digest, file_sha256
from readback.machine import hardware
from readback.plan.code import snapshot_files
from readback.plan.identity import library_versions
from readback.store.folder import RoundFolder
from readback.store.manifest import Manifest, hash_files, round_digest
from readback.store.records import OutputKey, Record
from readback.texts.freeze import freeze
from readback.texts.language import LANGUAGE_NAMES, Language
from readback.texts.text import Text


class PlannedOutput(NamedTuple):
    text: Text
    entrant: Entrant
    route: Route
    seed: int

    @property
    def key(self) -> OutputKey:
        return OutputKey(self.text.id, self.entrant.system.name, self.route.name, self.seed)

    @property
    def cap(self) -> int | None:
        return self.route.cap or self.entrant.system.own_cap


class FrozenRound(Record):
    round: Round
    texts: tuple[Text, ...]
    earlier: str | None  # the digest of the round that this one reproduces

    @classmethod
    def read(cls, file: Path, results: Path) -> Self:
        round_ = load_round(file, results)
        texts = tuple(freeze(round_.texts))
        examples = {text.language: text for text in reversed(texts)}
        for text in examples.values():
            _check_language(file, round_, text)
        needed = {language: asrs for language, asrs in round_.asrs.items() if language in examples}
        frozen = cls(
            round=round_.model_copy(update={"asrs": needed}),
            texts=texts,
            earlier=_earlier_digest(file, round_),
        )
        for model in frozen.models():
            try:
                hardware(model.device)
            except InputError as error:
                raise InputError(f"{file}: {model.name}: {error}") from error
        return frozen

    def outputs(self) -> Iterator[PlannedOutput]:
        for entrant in self.round.systems:
            for route in entrant.routes:
                for text in self.texts:
                    for seed in entrant.seeds:
                        yield PlannedOutput(text, entrant, route, seed)

    def asrs(self) -> dict[str, AsrSettings]:
        return {asr.name: asr for listed in self.round.asrs.values() for asr in listed}

    def models(self) -> list[ModelSettings]:
        return [*(entrant.system for entrant in self.round.systems), *self.asrs().values()]

    def languages_of(self, model: ModelSettings) -> set[Language]:
        is_asr = isinstance(model, AsrSettings)
        return {
            language for language, asrs in self.round.asrs.items() if not is_asr or model in asrs
        }

    def stamp(self) -> str:
        """Changes with anything that the round is made from; quick enough to take on every run."""
        files = (
            file
            for model in self.models()
            for source in model.sources.values()
            for file in source.files()
        )
        return digest(
            [
                self.model_dump(mode="json", include=set(FrozenRound.model_fields)),
                hash_files(snapshot_files(self.round)),
                [library_versions(model) for model in self.models()],
                [
                    (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
                    for status in map(Path.stat, files)
                ],
            ]
        )


def _check_language(file: Path, round_: Round, text: Text) -> None:
    language = f"{LANGUAGE_NAMES[text.language]}, the language of {text.id}"
    for entrant in round_.systems:
        if not entrant.system.knows(text.language):
            raise InputError(f"{file}: {entrant.system.name} does not speak {language}")
    if not round_.asrs.get(text.language):
        raise InputError(f"{file}: no ASR is listed for {language}")
    for asr in round_.asrs[text.language]:
        if not asr.knows(text.language):
            raise InputError(
                f"{file}: {asr.name} does not hear {language}; "
                f"list ASRs as `asrs: {{en: [...], zh: [...]}}`"
            )


def _earlier_digest(file: Path, round_: Round) -> str | None:
    if not round_.reproduces:
        return None
    earlier = RoundFolder(round_.reproduces)
    if not earlier.manifest.exists():
        raise InputError(
            f"{file}: `reproduces` names {earlier.root}, which is not a sealed round; "
            "run that one first"
        )
    outputs = earlier.table("outputs")
    if not outputs.exists() or Manifest.read(earlier).files.get(
        earlier.name_of(outputs)
    ) != file_sha256(outputs):
        raise InputError(f"{outputs}: not as it was sealed, so it cannot be reproduced")
    return round_digest(earlier)
