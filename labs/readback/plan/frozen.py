"""A round with its texts: everything that can be known without a download."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

from readback.config.asrs import AsrSettings
from readback.config.blocks import Blocks
from readback.config.measures import MeasureSettings
from readback.config.round import Entrant, Round, Route
from readback.config.settings import ModelSettings
from readback.files import digest
from readback.plan.snapshot import analysis_inputs, snapshot_files
from readback.store.manifest import hash_files
from readback.store.records import OutputKey, OutputRole, Record
from readback.texts.language import Language
from readback.texts.text import Text
from readback.worker.runtime import libraries_of, waits_for_conda


class Earlier(Record):
    """The round that this one reproduces."""

    digest: str
    routes: dict[str, dict[str, str]]  # for each system: a route here, and its like there


class PlannedOutput(NamedTuple):
    text: Text
    entrant: Entrant
    route: Route
    seed: int
    role: OutputRole

    @property
    def key(self) -> OutputKey:
        return OutputKey(self.text.id, self.entrant.system.name, self.route.name, self.seed)

    @property
    def cap(self) -> int | None:
        return self.route.cap or self.entrant.system.own_cap

    @property
    def fallback_cap(self) -> int | None:
        return (self.route.fallback and self.route.fallback.cap) or self.entrant.system.own_cap


class FrozenRound(Record):
    round: Round
    texts: tuple[Text, ...]
    development: tuple[Text, ...] = ()  # those that it calibrates on, if it does
    control: tuple[Text, ...] = ()
    references: dict[str, str]  # each voice to clone or compare with, and its hash
    earlier: Earlier | None = None

    def outputs(self) -> Iterator[PlannedOutput]:
        for entrant in self.round.systems:
            is_control = self.round.is_control(entrant)
            texts = self.control if is_control else self.texts[: entrant.first]
            for route, text, seed in product(entrant.routes, texts, entrant.seeds):
                role: OutputRole = "control" if is_control else text.role
                yield PlannedOutput(text, entrant, route, seed, role)

    def calibrating(self, name: str, threshold: float) -> "FrozenRound":
        """The round in which one system reads the development texts at one threshold."""
        route = Route(name="trial", blocks=Blocks(strategy="tcdbi", threshold=threshold))
        entrant = Entrant(system=self.round.entrant(name).system, routes=(route,), seeds=(1,))
        alone = {"systems": (entrant,), "asrs": {}, "measures": (), "control": ()}
        round_ = self.round.model_copy(update=alone)
        return FrozenRound(round=round_, texts=self.development, references=self.references)

    def asrs(self) -> dict[str, AsrSettings]:
        return {asr.name: asr for listed in self.round.asrs.values() for asr in listed}

    def measures(self) -> dict[str, MeasureSettings]:
        return {measure.name: measure for measure in self.round.measures}

    def groups(self) -> dict[str, str]:
        """Of the texts that have one."""
        return {text.id: text.group for text in self.texts if text.group}

    def models(self) -> list[ModelSettings]:
        systems = (entrant.system for entrant in self.round.systems)
        return [*systems, *self.asrs().values(), *self.round.measures]

    def languages_of(self, model: ModelSettings) -> set[Language]:
        is_asr = isinstance(model, AsrSettings)
        return {
            language for language, asrs in self.round.asrs.items() if not is_asr or model in asrs
        }

    def code_files(self) -> dict[str, Path]:
        return snapshot_files(self.round, self.models())

    def stamp(self) -> str:
        """Changes with anything that the round is made from; quick enough to take on every run."""
        models = self.models()
        files = (file for model in models for files in model.files().values() for file in files)
        return digest(
            [
                self.model_dump(mode="json", include=set(FrozenRound.model_fields)),
                hash_files(self.code_files() | analysis_inputs(self.round)),
                [libraries_of(model) for model in models if not waits_for_conda(model)],
                [
                    (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
                    for status in map(Path.stat, files)
                ],
            ]
        )
