"""A round, with every name in it resolved."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, PositiveInt, model_validator

from readback.config.asrs import Asr
from readback.config.blocks import Blocks
from readback.config.measures import Measure
from readback.config.settings import ExistingFile, Name, Settings
from readback.config.systems.base import Cap, SystemSettings
from readback.config.systems.kinds import System
from readback.config.systems.oscillatts import OnOscillaWeights
from readback.score.rules import RulesName
from readback.strategy import Strategy
from readback.texts.language import Language
from readback.texts.segment import SegmentRule
from readback.texts.text import Role, SpeltLanguage


def _distinct(values: tuple[object, ...]) -> tuple[object, ...]:
    if len(set(values)) < len(values):
        raise ValueError("an entry is listed twice")
    return values


_ONE_OR_MANY = BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value])
_LISTED = (_ONE_OR_MANY, Field(min_length=1), AfterValidator(_distinct))
Seeds = Annotated[tuple[Annotated[int, Field(ge=0, lt=2**63)], ...], *_LISTED]
Share = Annotated[float, Field(ge=0, le=1)]

CONTROL = "human"  # the system that holds the recordings of a round's `control`
_BATCH = {"cpu": 8, "cuda": 32}  # a CPU gains less from larger ones than from even shards


class TextSet(Settings):
    file: ExistingFile
    sha256: str | None = None  # freezes the file
    language: SpeltLanguage | None = None  # for rows that give none
    role: Role = "main"


class Cutting(Settings):
    rule: SegmentRule | None = None  # None sends the text whole
    limit: dict[Language, PositiveInt] = Field({})  # in place of the rule's own
    shortest: dict[Language, PositiveInt] = Field({})
    cap: Cap | None = None

    @model_validator(mode="after")
    def _limit_needs_a_rule(self) -> Self:
        if self.limit and not self.rule:
            raise ValueError(
                "a limit needs a rule to cut by; add `rule: packed` or `rule: punctuation`"
            )
        if self.shortest and self.rule != "merge-short":
            raise ValueError("only `rule: merge-short` takes `shortest`")
        return self


class Fallback(Cutting):
    rule: SegmentRule = "punctuation"


class Route(Cutting):
    name: Name
    fallback: Fallback | None = None  # for a whole text that hits its cap
    retries: int = Field(0, ge=0, le=10)  # of a request that hits its cap, each with a new seed
    gap_ms: int = Field(150, ge=0, le=10_000)
    blocks: Blocks = Blocks()  # only a block flow model takes any but this

    @model_validator(mode="after")
    def _falls_back_from_a_whole_text(self) -> Self:
        if self.fallback and self.rule:
            raise ValueError("a `fallback` is for a text that is first sent whole; remove `rule`")
        return self

    def is_like(self, other: "Route") -> bool:
        return self.model_dump(exclude={"name"}) == other.model_dump(exclude={"name"})


class Entrant(Settings):
    """A system, and how the round runs it."""

    system: System
    routes: tuple[Route, ...]
    seeds: Seeds
    first: PositiveInt | None = None  # it speaks only so many of the round's texts

    def stated(self, route: Route) -> Strategy | None:
        return route.blocks.stated(self.system.block_frames or 0, self.system.own_threshold)


class Thresholds(Settings):
    """What outcomes are judged by."""

    gap: dict[Language, PositiveInt] = Field({"en": 3, "zh": 5}, min_length=2)
    replaced: dict[Language, PositiveInt] = Field({"en": 5, "zh": 8}, min_length=2)
    similarity: Share = 0.4
    shared_letters: dict[Language, PositiveInt] = Field({"en": 3, "zh": 5}, min_length=2)
    wordless_seconds: float = Field(1.0, gt=0)
    tail_seconds: float = Field(2.0, gt=0)
    pause_seconds: float = Field(2.5, gt=0)


class Limits(Settings):
    """What every route of every system must keep to, unless some are named."""

    complete: Share | None = None  # the least share of outputs
    complete_low: Share | None = None  # the least lower bound on the share of texts
    error_rate: float | None = Field(None, ge=0)  # the most, under each ASR
    faults_per_hour: float | None = Field(None, ge=0)
    seconds_per_finished_hour: float | None = Field(None, gt=0)
    systems: Annotated[tuple[str, ...], *_LISTED] | None = None
    routes: Annotated[tuple[str, ...], *_LISTED] | None = None

    def stated(self) -> dict[str, float]:
        return self.model_dump(exclude={"systems", "routes"}, exclude_none=True)


class Round(Settings):
    id: Name
    title: str = ""
    texts: tuple[TextSet, ...]
    development: tuple[TextSet, ...] = ()  # to calibrate on
    control: tuple[TextSet, ...] = ()  # what people say in the recordings of the system CONTROL
    languages: Annotated[tuple[SpeltLanguage, ...], *_LISTED] = ("en", "zh")  # others are left out
    systems: tuple[Entrant, ...]
    asrs: dict[Language, tuple[Asr, ...]]
    measures: tuple[Measure, ...] = ()
    rules: Annotated[tuple[RulesName, ...], *_LISTED] = ("spoken", "standard")
    baseline: str | None = None  # a route; else each system's first
    thresholds: Thresholds = Thresholds()
    limits: Limits = Limits()
    timing: Literal["latency", "throughput"] = "latency"
    batch: int | None = Field(None, ge=1, le=1024)  # the most requests in one
    # Text ids, named before any result is seen.
    showcases: Annotated[tuple[str, ...], _ONE_OR_MANY] = ()
    reproduces: Path | None = None  # an earlier round's folder
    analysis: ExistingFile | None = None  # Snakemake rules of its own
    notebook: bool = True

    @model_validator(mode="after")
    def _batches_only_for_throughput(self) -> Self:
        if self.batch and self.timing == "latency":
            raise ValueError("`batch` needs `timing: throughput`")
        return self

    def batch_of(self, system: SystemSettings) -> int | None:
        """None if its requests are made, and timed, one by one."""
        if self.timing == "throughput" and system.batches:
            return self.batch or _BATCH[system.device]
        return None

    def is_control(self, entrant: Entrant) -> bool:
        return bool(self.control) and entrant.system.name == CONTROL

    def compared(self) -> list[Entrant]:
        return [each for each in self.systems if not self.is_control(each)]

    def entrant(self, name: str) -> Entrant:
        return next(each for each in self.systems if each.system.name == name)

    def trained(self) -> dict[str, OnOscillaWeights]:
        """The systems whose weights the round makes, by their recipes."""
        systems = (entrant.system for entrant in self.systems)
        return {
            each.name: each
            for each in systems
            if isinstance(each, OnOscillaWeights) and each.recipe
        }

    def calibrated(self) -> list[str]:
        """The systems that must read the development texts before the round is planned."""
        return [each.system.name for each in self.systems if not all(map(each.stated, each.routes))]

    def baseline_of(self, entrant: Entrant) -> str:
        routes = [route.name for route in entrant.routes]
        return self.baseline if self.baseline in routes else routes[0]
