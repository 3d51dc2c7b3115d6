"""One job of the workflow, and where it finds what earlier jobs left."""

import uuid
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from readback.files import write_atomically
from readback.plan.frozen import FrozenRound
from readback.plan.plan import Plan
from readback.progress import say
from readback.shard import Shard
from readback.store.content import Store
from readback.store.tables import AnyRow, read_rows
from readback.workflow.work import Work


@dataclass(frozen=True)
class Job:
    work: Work
    subject: str  # the round's file, a system, an ASR or a measure
    threads: int
    shard: Shard

    @cached_property
    def store(self) -> Store:
        return Store.of(self.work.results).used_by(self.run_name(), self.work.results)

    def frozen(self) -> FrozenRound:
        return FrozenRound.model_validate_json(self.work.frozen.read_bytes())

    def run_name(self) -> str:
        if not self.work.run_name.exists():
            write_atomically(self.work.run_name, uuid.uuid4().hex.encode())
        return self.work.run_name.read_text()

    def planned(self) -> Plan:
        return Plan.load(self.work.built.plan)

    def part_of(self, table: str) -> Path:
        return self.work.shard(table, self.subject, self.shard)

    def gathered(
        self, table: str, kind: type[AnyRow], models: Iterable[str], plan: Plan, *then_by: str
    ) -> list[AnyRow]:
        """Each model's rows in the plan's order, however they were shared out."""
        order = {output.key: position for position, output in enumerate(plan.outputs())}
        return [
            row
            for model in models
            for row in sorted(
                (row for part in self.work.shards(table, model) for row in read_rows(part, kind)),
                key=lambda row: (order[row.key], *(getattr(row, name) for name in then_by)),
            )
        ]

    def say(self, stage: str, outcome: str) -> None:
        say(f"{self.shard.label(stage, self.subject)}: {outcome}")
