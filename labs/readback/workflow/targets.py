"""What the Snakefile asks about a round before it can lay out the jobs."""

import fcntl
from functools import cached_property
from pathlib import Path
from typing import IO

from readback.config.load import load_round
from readback.config.round import Round
from readback.errors import InputError
from readback.plan.check import check_machine, freeze_alone, with_earlier
from readback.plan.frozen import FrozenRound
from readback.store.manifest import Manifest
from readback.workflow.work import WORK_FOLDER, Work


class Target:
    def __init__(self, file: Path, results: Path) -> None:
        self.file, self.results = file, results
        self._lock: IO[str] | None = None

    @cached_property
    def round(self) -> Round:
        return load_round(self.file, self.results)

    @cached_property
    def frozen(self) -> FrozenRound:
        return with_earlier(self._alone, self.file)

    @cached_property
    def work(self) -> Work:
        return Work(self.results, self.round.id, self._stamp[:16])

    def is_finished(self) -> bool:
        """Whether it is sealed from today's inputs. If so, no other run can start on it."""
        sealed = Work(self.results, self.round.id, "").sealed
        if not sealed.manifest.exists() or Manifest.read(sealed).inputs != self._stamp:
            return False
        self._turn_other_runs_away()
        return True

    def pending(self, *, runs_here: bool) -> list[Path]:
        """The seal's receipt, or nothing if it is finished."""
        # Only here, since a cluster's jobs also read the round, on nodes that may have no GPU.
        # It comes before any earlier round is looked for, which could not have run either.
        check_machine(self._alone, runs_here=runs_here)
        self._turn_other_runs_away()
        if self.is_finished():
            return []
        sealed = self.work.sealed
        if sealed.root.exists() and not sealed.manifest.exists():
            raise InputError(
                f"{sealed.root.resolve()} exists and is not a sealed round; "
                "move it, or change the id"
            )
        self.work.reopen()
        return [self.work.receipt]

    @cached_property
    def _alone(self) -> FrozenRound:
        return freeze_alone(self.file, self.results)

    @cached_property
    def _stamp(self) -> str:
        return self.frozen.stamp()

    def _turn_other_runs_away(self) -> None:
        """Unlike Snakemake's own lock, this one dies with its holder and never needs unlocking."""
        if self._lock:
            return
        path = self.results / WORK_FOLDER / "locks" / self.round.id
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = path.open("w")
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise InputError(
                f"{self.round.id} is already running in {self.results.resolve()}"
            ) from error
        self._lock = lock
