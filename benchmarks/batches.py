"""The talker's tokens and blockflow's blocks for 32 requests, without their common decoder.

python benchmarks/batches.py SEED
"""

import random
import sys
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice

import torch
from material import sentences
from timing import compare

from readback.config.systems.piper import TEACHER_VOICE, piper_voice
from readback.models import tcdbi
from readback.models.blockflow.checkpoint import load_flow
from readback.models.blockflow.frames import is_end
from readback.models.codecs.piper import PiperCodec
from readback.models.talker_voice import TalkerVoice
from readback.shipped import HOME

_REQUESTS, _TURNS = 32, 3
_WEIGHTS = HOME / "data" / "weights"


@torch.no_grad()
def main() -> None:
    torch.set_num_threads(1)
    texts = list(islice(sentences(random.Random(sys.argv[1])), _REQUESTS))
    voice = piper_voice(TEACHER_VOICE).fetch()
    talker = TalkerVoice(_WEIGHTS / "talker.safetensors", voice)
    flow, components = load_flow(_WEIGHTS / "blockflow.safetensors")
    assert components
    codec, no_voice = PiperCodec(components, voice, 1), torch.zeros(0, flow.shape.channels)

    def tokens(numbers: Sequence[int]) -> object:
        return talker.read([texts[each] for each in numbers], numbers, cap=768, temperature=0.7)

    def blocks(numbers: Sequence[int]) -> object:
        script = flow.read([codec.ids(texts[each]) for each in numbers], [no_voice] * len(numbers))
        condition, dim = partial(flow.field, script), flow.shape.channels
        return tcdbi.sample(condition, is_end, dim=dim, seeds=numbers, cap=4096, keep=0)

    def both_ways(name: str, make: Callable[[Sequence[int]], object]) -> None:
        make([0])
        compare(
            f"one at a time / as a batch, {name} of {_REQUESTS} requests",
            lambda _: [make([each]) for each in range(_REQUESTS)],
            lambda _: make(range(_REQUESTS)),
            _TURNS,
            warm_up=False,
        )

    both_ways("the talker's tokens", tokens)
    both_ways("blockflow's blocks", blocks)


if __name__ == "__main__":
    main()
