"""What TC-DBI costs: its confidence within a solve, and its cuts within a request.

python benchmarks/blockflow.py                          # the shipped model, on one thread
python benchmarks/blockflow.py --paper --device cuda    # the paper's size, with random weights
"""

import argparse
from collections.abc import Sequence
from functools import cache, partial

import torch
from timing import Work, compare
from torch import Tensor

from readback.config.blocks import DEFAULT_BUDGET
from readback.models import tcdbi
from readback.models.blockflow.checkpoint import load_flow
from readback.models.blockflow.network import BlockFlow
from readback.models.blockflow.shape import PAPER
from readback.shipped import HOME
from readback.speak.calibration import Reading, threshold_for
from readback.store.records import BlockLog

IDS, FRAMES = 300, 128  # every request is random ids and runs to this cap, so all make as much


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--paper", action="store_true")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--requests", type=int, default=16)
    parser.add_argument("--solves", type=int, default=200)
    given = parser.parse_args()
    torch.manual_seed(0)
    if given.paper:
        flow = BlockFlow(PAPER)
    else:
        flow = load_flow(HOME / "data" / "weights" / "blockflow.safetensors")[0]
        torch.set_num_threads(1)
    with torch.no_grad():
        benchmark = Benchmark(flow.to(given.device), given.device, given.requests)
        benchmark.time_solves(given.solves)
        benchmark.time_routes()


class Benchmark:
    def __init__(self, flow: BlockFlow, device: str, requests: int) -> None:
        self.shape, self.device, self.seeds = flow.shape, device, range(requests)
        self.nothing = torch.zeros(0, flow.shape.channels, device=device)
        script = flow.read([torch.randint(60, (IDS,))] * requests, [self.nothing] * requests)
        self.condition = partial(flow.field, script)

    def time_solves(self, pairs: int) -> None:
        first_block = partial(self.condition, [0], [self.nothing])
        velocity = first_block()
        noise = torch.randn(1, self.shape.block, self.shape.channels, device=self.device)
        self.compare(
            "a solve with confidence / without",
            lambda _: tcdbi.solve(velocity, noise),
            lambda _: plain_euler(velocity, noise),
            pairs,
        )
        self.compare(
            "a solve that encodes its conditions at every step / once",
            lambda _: tcdbi.solve(lambda points, times: first_block()(points, times), noise),
            lambda _: tcdbi.solve(first_block(), noise),
            pairs,
        )

    def time_routes(self) -> None:
        threshold = threshold_for(DEFAULT_BUDGET, cache(self.read))
        self.compare(
            f"a request under tcdbi at {threshold} / fixed32",
            lambda seed: self.sample([seed], threshold),
            lambda seed: self.sample([seed], 0),
            len(self.seeds),
        )

    def read(self, threshold: float) -> Reading:
        sampled = self.sample([seed + 1000 for seed in self.seeds], threshold)
        return [[BlockLog(**block._asdict()) for block in each.blocks] for each in sampled]

    def sample(self, seeds: Sequence[int], threshold: float) -> list[tcdbi.Sampled]:
        return tcdbi.sample(
            self.condition,
            lambda frames: frames.new_zeros(frames.shape[:-1], dtype=torch.bool),
            dim=self.shape.channels,
            seeds=seeds,
            cap=FRAMES,
            keep=threshold,
            device=self.device,
        )

    def compare(self, name: str, one: Work, other: Work, pairs: int) -> None:
        def finished(work: Work) -> Work:
            return lambda turn: (work(turn), torch.get_device_module(self.device).synchronize())

        compare(name, finished(one), finished(other), pairs)


def plain_euler(velocity: tcdbi.Velocity, points: Tensor) -> Tensor:
    steps = tcdbi.EULER_STEPS
    for times in torch.arange(steps, device=points.device)[:, None] / steps:
        points = points.add(velocity(points, times), alpha=1 / steps)
    return points


if __name__ == "__main__":
    main()
