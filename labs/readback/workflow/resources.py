"""How many jobs a model's work is split into, and what each asks Snakemake for."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from readback.config.settings import ModelSettings
from readback.config.systems.base import SystemSettings
from readback.plan.frozen import FrozenRound
from readback.shard import Shard

_FEWEST_OUTPUTS = 4  # for which loading a model once more pays
_WORKER_MB, _MB_PER_MB_OF_WEIGHTS = 1000, 2


@dataclass(frozen=True)
class Layout:
    frozen: FrozenRound
    cpus: int  # the most shards of a model that runs on a CPU
    gpus: int

    def shards(self, model: ModelSettings) -> list[Shard]:
        if isinstance(model, SystemSettings):
            is_split = model.adapter and self.frozen.round.timing == "throughput"
            outputs = self._outputs[model.name] if is_split else 1
        else:
            outputs = self._outputs.total()
        most = self.gpus if model.device == "cuda" else self.cpus
        count = max(min(most, math.ceil(outputs / _FEWEST_OUTPUTS)), 1)
        return [Shard(number, count) for number in range(1, count + 1)]

    def speaking_threads(self, system: SystemSettings, cores: int) -> int:
        """Nothing runs beside a request whose latency is timed, unless on another GPU."""
        if self.frozen.round.timing == "throughput" or system.reuse == "never":
            return 1
        return max(cores // self.gpus, 1) if system.device == "cuda" else cores

    def hearing_threads(self) -> int:
        """A second thread gains far less than a second job, so it takes only a spare core."""
        jobs = sum(len(self.shards(asr)) for asr in self.frozen.asrs().values())
        return max(self.cpus // jobs, 1)

    @cached_property
    def _outputs(self) -> Counter[str]:
        return Counter(each.entrant.system.name for each in self.frozen.outputs())


def memory_mb(model: ModelSettings) -> int:
    files = model.files().values() if model.adapter else ()
    size = sum(file.stat().st_size for each in files for file in each)
    return _WORKER_MB + _MB_PER_MB_OF_WEIGHTS * size // 2**20
