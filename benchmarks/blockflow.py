"""What TC-DBI costs: its confidence within a solve, and its cuts within a request.

python benchmarks/blockflow.py                          # the shipped model, on one thread
python benchmarks/blockflow.py --paper --device cuda    # the paper's size, with random weights
"""

import argparse
import statistics
import time
from collections.abc import Callable, Sequence
from functools import cache, partial

import torch
from torch import Tensor

from readback.config.blocks import DEFAULT_BUDGET
from readback.models import tcdbi
from readback.models.blockflow.checkpoint import load_flow
from readback.models.blockflow.network import BlockFlow
from readback.models.blockflow.shape import PAPER
from readback.shipped import HOME
from readback.speak.calibration import Reading, threshold_for
from readback.store.records import BlockLog

IDS, FRAMES, BATCH = 300, 128, 16  # every request runs to this cap, so that all make as much


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--paper", action="store_true")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--repeats", type=int, default=30)
    given = parser.parse_args()
    torch.manual_seed(0)
    if given.paper:
        flow = BlockFlow(PAPER)
    else:
        flow = load_flow(HOME / "data" / "weights" / "blockflow.safetensors")[0]
        torch.set_num_threads(1)
    with torch.no_grad():
        Benchmark(flow.to(given.device), given.device, given.repeats).run()


class Benchmark:
    def __init__(self, flow: BlockFlow, device: str, repeats: int) -> None:
        self.flow, self.device, self.repeats = flow, device, repeats
        self.nothing = torch.zeros(0, flow.shape.channels, device=device)
        script = flow.read(list(torch.randint(60, (BATCH, IDS))), [self.nothing] * BATCH)
        self.condition = partial(flow.field, script)

    def run(self) -> None:
        velocity = self.condition([0], [self.nothing])
        noise = torch.randn(1, self.flow.shape.block, self.flow.shape.channels, device=self.device)
        self.compare(
            "a solve with confidence / without",
            lambda _: tcdbi.solve(velocity, noise),
            lambda _: plain_euler(velocity, noise),
        )
        threshold = threshold_for(DEFAULT_BUDGET, cache(self.read))
        self.compare(
            f"tcdbi at {threshold} / fixed32, {FRAMES} frames",
            lambda seed: self.sample([seed], threshold),
            lambda seed: self.sample([seed], 0),
        )
        self.repeats = max(self.repeats // 10, 1)
        self.compare(
            f"tcdbi on {BATCH} requests in turn / as a batch",
            lambda _: [self.sample([seed], threshold) for seed in range(BATCH)],
            lambda _: self.sample(range(BATCH), threshold),
        )

    def read(self, threshold: float) -> Reading:
        sampled = self.sample(range(1000, 1000 + BATCH), threshold)
        return [[BlockLog(**block._asdict()) for block in each.blocks] for each in sampled]

    def sample(self, seeds: Sequence[int], threshold: float) -> list[tcdbi.Sampled]:
        return tcdbi.sample(
            self.condition,
            lambda frames: frames.new_zeros(frames.shape[:-1], dtype=torch.bool),
            dim=self.flow.shape.channels,
            seeds=seeds,
            cap=FRAMES,
            keep=threshold,
            device=self.device,
        )

    def compare(
        self, name: str, ours: Callable[[int], object], other: Callable[[int], object]
    ) -> None:
        """In turns, after one warm-up each."""
        pairs = [
            [self.seconds(partial(each, n)) for each in (ours, other)]
            for n in range(self.repeats + 1)
        ][1:]
        first, second = (statistics.mean(column) for column in zip(*pairs, strict=True))
        ratios = sorted(a / b for a, b in pairs)
        quartiles = (ratios[len(ratios) * quarter // 4] for quarter in (1, 2, 3))
        print(
            f"{name}: {first:.4f} s / {second:.4f} s = {first / second:.3f}; "
            f"quartiles of {len(pairs)} pairs {', '.join(f'{each:.3f}' for each in quartiles)}"
        )

    def seconds(self, work: Callable[[], object]) -> float:
        started = time.perf_counter()
        work()
        torch.get_device_module(self.device).synchronize()
        return time.perf_counter() - started


def plain_euler(velocity: tcdbi.Velocity, points: Tensor) -> Tensor:
    for time_ in torch.arange(tcdbi.EULER_STEPS, device=points.device)[:, None] / tcdbi.EULER_STEPS:
        points = points.add(velocity(points, time_), alpha=1 / tcdbi.EULER_STEPS)
    return points


if __name__ == "__main__":
    main()
