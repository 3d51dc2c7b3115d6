"""The plan: a frozen round, and exactly which models and code will run it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Self

from pydantic import Field, ValidationError, model_validator

from readback.errors import InputError, explain
from readback.plan.frozen import FrozenRound
from readback.plan.identity import Identity, identify
from readback.store.manifest import hash_files
from readback.store.records import OutputKey
from readback.strategy import Strategy

_ALWAYS_SUMMARISED = (
    "outcomes", "shares", "incidents", "errors", "sensitivity", "paired", "positions", "per_text",
    "regression", "without_eos", "costs",
)  # fmt: skip


class Plan(FrozenRound):
    system_identities: dict[str, Identity]
    asr_identities: dict[str, Identity]
    measure_identities: dict[str, Identity] = Field({})
    end_tokens: dict[str, int | None]  # each system's EOS
    strategies: dict[str, dict[str, Strategy]] = Field({})  # of each block flow model's routes
    code: dict[str, str]  # each file of the snapshot, and its hash
    inputs: str  # the stamp
    run: str  # a random name, which a resumed run keeps

    @model_validator(mode="after")
    def _knows_each_model(self) -> Self:
        systems = {entrant.system.name for entrant in self.round.systems}
        knows_systems = systems == set(self.system_identities) == set(self.end_tokens)
        judges = (set(self.asrs()), set(self.measures()))
        if not knows_systems or judges != (set(self.asr_identities), set(self.measure_identities)):
            raise ValueError("its identities and end tokens are not those of its models")
        blockwise = {
            each.system.name: {route.name for route in each.routes}
            for each in self.round.systems
            if each.system.block_frames
        }
        if blockwise != {name: set(routes) for name, routes in self.strategies.items()}:
            raise ValueError("its strategies are not those of its block flow models' routes")
        return self

    @classmethod
    def make(
        cls,
        frozen: FrozenRound,
        run: str,
        calibrated: Mapping[str, Mapping[str, Strategy]] | None = None,
    ) -> Self:
        """Downloads what is missing, and loads nothing."""
        for model in frozen.models():
            try:
                model.verify(model.fetch(), frozen.languages_of(model))
            except (ValueError, InputError) as error:
                raise InputError(f"{model.name}: {error}") from error
        return cls(
            **vars(frozen),
            system_identities={
                each.system.name: identify(each.system) for each in frozen.round.systems
            },
            asr_identities={name: identify(asr) for name, asr in frozen.asrs().items()},
            measure_identities={each.name: identify(each) for each in frozen.round.measures},
            end_tokens={each.system.name: each.system.end_token() for each in frozen.round.systems},
            strategies={
                each.system.name: {
                    route.name: each.stated(route)
                    or (calibrated or {})[each.system.name][route.name]
                    for route in each.routes
                }
                for each in frozen.round.systems
                if each.system.block_frames
            },
            code=hash_files(frozen.code_files()),
            inputs=frozen.stamp(),
            run=run,
        )

    def summaries(self) -> list[str]:
        """The names of its summary tables."""
        optional = {
            "control": self.control,
            "limits": self.round.limits.stated(),
            "blocks": self.strategies,
            "measures": self.measures(),
            "groups": self.groups(),
            "reproduction": self.earlier,
        }
        return [*_ALWAYS_SUMMARISED, *(name for name, is_due in optional.items() if is_due)]

    def strategy_of(self, output: OutputKey) -> Strategy | None:
        return self.strategies.get(output.system, {}).get(output.route)

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return cls.model_validate_json(path.read_bytes())
        except ValidationError as error:
            raise InputError(f"{path}: {explain(error)}") from error
