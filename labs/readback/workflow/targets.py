"""What the Snakefile asks about a round before it can lay out the jobs."""

import fcntl
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path

from readback.config.load import load_round
from readback.config.round import Round
from readback.errors import InputError
from readback.plan.check import check_machine, freeze_round
from readback.plan.frozen import FrozenRound
from readback.store.manifest import Manifest
from readback.workflow.work import WORK_FOLDER, Work


class Target:
    def __init__(self, file: Path, results: Path, runs_here: Callable[[], bool]) -> None:
        self.file, self.results, self._runs_here = file, results, runs_here

    @cached_property
    def round(self) -> Round:
        return load_round(self.file, self.results)

    @cached_property
    def frozen(self) -> FrozenRound:
        return freeze_round(self.file, self.results)

    @cached_property
    def pending(self) -> list[Path]:
        """The seal's receipt, or nothing if the sealed round was made from today's inputs."""
        # Only here, since a cluster's jobs also read the round, on nodes that may have no GPU.
        check = partial(check_machine, runs_here=self._runs_here())
        self.frozen = freeze_round(self.file, self.results, check)
        stamp = self.frozen.stamp()
        work = Work(self.results, self.round.id, stamp[:16])
        self._turn_other_runs_away()
        for name, system in self.frozen.round.trained().items():
            if not system.files()["weights"]:
                work.trained(name).unlink(missing_ok=True)  # the store has lost them since
        if work.sealed.manifest.exists():
            return [] if Manifest.read(work.sealed).inputs == stamp else [work.receipt]
        if work.sealed.root.exists():
            raise InputError(
                f"{work.sealed.root.resolve()} exists and is not a sealed round; "
                "move it, or change the id"
            )
        work.receipt.unlink(missing_ok=True)  # the folder that it stood for has been removed
        return [work.receipt]

    def _turn_other_runs_away(self) -> None:
        """Unlike Snakemake's own lock, this one dies with its holder and never needs unlocking."""
        path = self.results / WORK_FOLDER / "locks" / self.round.id
        path.parent.mkdir(parents=True, exist_ok=True)
        self._lock = path.open("w")
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise InputError(
                f"{self.round.id} is already running in {self.results.resolve()}"
            ) from error
