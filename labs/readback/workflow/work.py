"""Where a round is built. Rules and stages both take their paths from here."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from readback.shard import Shard
from readback.store.folder import RoundFolder

WORK_FOLDER = ".work"


@dataclass(frozen=True)
class Work:
    """One folder for each stamp, so that Snakemake never takes an old file for a current one."""

    results: Path
    round: str
    stamp: str

    @property
    def every_attempt(self) -> Path:
        return self.results / WORK_FOLDER / "rounds" / self.round

    @property
    def run_name(self) -> Path:
        """Lasts until the round is finished, however often it is stopped or edited on the way."""
        return self.every_attempt / "run"

    @property
    def root(self) -> Path:
        return self.every_attempt / self.stamp

    @property
    def built(self) -> RoundFolder:
        return RoundFolder(self.root / "built")

    @property
    def sealed(self) -> RoundFolder:
        return RoundFolder(self.results / self.round)

    @property
    def frozen(self) -> Path:
        return self.root / "frozen.json"

    @property
    def joined(self) -> Path:
        return self.root / "joined.parquet"

    @property
    def receipt(self) -> Path:
        """Stands for the sealed folder, which Snakemake would delete if it were an output."""
        return self.root / "sealed"

    def reopen(self) -> None:
        """Until the join, all that is here leads into the store, which may have changed since."""
        if not (self.joined.exists() and self.built.plan.exists()):
            self._remove(self.root)

    def close(self) -> None:
        self._remove(self.every_attempt)

    def _remove(self, folder: Path) -> None:
        """Moved away first, so that a kill leaves no half of it to be resumed."""
        bin_ = self.results / WORK_FOLDER / "removing" / self.round
        shutil.rmtree(bin_, ignore_errors=True)
        if folder.exists():
            bin_.parent.mkdir(exist_ok=True)
            shutil.rmtree(folder.rename(bin_), ignore_errors=True)

    def trained(self, system: str) -> Path:
        return self.root / "trained" / system

    def calibration(self, system: str) -> Path:
        return self.root / "calibrations" / f"{system}.json"

    def shard(self, table: str, model: str, shard: object) -> Path:
        return self.root / table / model / f"{shard}.parquet"

    def shards(self, table: str, model: str) -> list[Path]:
        """The newest whole set. A run that was resumed on other cores may have left another."""
        found = self.shard(table, model, "*").parent.glob("*.parquet")
        sets = (
            [self.shard(table, model, Shard(number, of)) for number in range(1, of + 1)]
            for of in {Shard.parse(path.stem).of for path in found}
        )
        whole = (paths for paths in sets if all(map(Path.exists, paths)))
        return max(whole, key=lambda paths: max(path.stat().st_mtime for path in paths))

    def log(self, name: str) -> Path:
        return self.results / WORK_FOLDER / "logs" / self.round / self.stamp / f"{name}.log"
