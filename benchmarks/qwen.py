"""Round 5's requests to Qwen3-TTS: one at a time, and in the batches of `timing: throughput`.

Random weights never end a request, so each runs to the length that its text would take.
Run it with the interpreter that `readback env qwen-tts` prints, as `make bench-qwen` does.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import torch
from timing import Timed, seconds

sys.path.append(str(Path(__file__).parents[1] / "labs"))
from readback.adapter import Prompt, Setup
from readback.speak.qwen import load

Speak = Callable[[Prompt], object]

_FASTER = Path(__file__).with_name("peers") / "faster_qwen.py"
_WARM_UP = Prompt("This warms the model up.", "en", 8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("requests", type=Path, help="as qwen_requests.py prints them")
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--turns", type=int, default=1)
    parser.add_argument("--every", type=int, default=1, help="time peers on one request in so many")
    parser.add_argument("--faster", type=Path, help="a Python that has faster-qwen3-tts")
    given = parser.parse_args()
    asked = json.loads(given.requests.read_bytes())
    settings: Any = SimpleNamespace(**asked["settings"] | {"device": given.device})
    qwen = load(
        Setup(settings, {"model": given.model / "config.json"}, "", torch.get_num_threads())
    )
    batches = [[Prompt(**each) for each in batch] for batch in asked["batches"]]
    requests = sorted((each for batch in batches for each in batch), key=steps)
    qwen.speak_batch([_WARM_UP])

    def one_at_a_time(speak: Speak, turn: int) -> float:
        """Each turn takes other requests, of all lengths, and scales by their share of steps."""
        some = requests[turn * given.every // given.turns :: given.every]
        speak(_WARM_UP)
        taken = seconds(lambda _: list(map(speak, some)), turn)
        return taken * sum(map(steps, requests)) / sum(map(steps, some))

    with faster(given.faster, given.model, settings.voice) as peers:
        peers["the official package"] = qwen.speak
        ours: list[float] = []
        theirs: dict[str, list[float]] = {name: [] for name in peers}
        for turn in range(given.turns):
            ours.append(seconds(lambda _: list(map(qwen.speak_batch, batches)), turn))
            for name, speak in peers.items():
                theirs[name].append(one_at_a_time(speak, turn))
    for name, times in theirs.items():
        print(Timed(f"{name} / batches, {len(requests)} requests", times, ours))


def steps(prompt: Prompt) -> int:
    return prompt.cap or 0


@contextmanager
def faster(python: Path | None, model: Path, voices: dict[str, str]) -> Iterator[dict[str, Speak]]:
    if not python:
        yield {}
        return
    pipe = subprocess.PIPE
    with subprocess.Popen([python, _FASTER, model], stdin=pipe, stdout=pipe, text=True) as peer:

        def speak(prompt: Prompt) -> None:
            assert peer.stdin and peer.stdout
            request = vars(prompt) | {"voice": voices[prompt.language]}
            print(json.dumps(request), file=peer.stdin, flush=True)
            if "done\n" not in peer.stdout:
                sys.exit("faster-qwen3-tts failed")

        speak(_WARM_UP)  # so that its loading slows nothing that is timed
        yield {"faster-qwen3-tts": speak}


if __name__ == "__main__":
    main()
