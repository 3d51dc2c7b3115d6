"""Round 5's requests to Qwen3-TTS: one at a time, and in the batches of `timing: throughput`.

Random weights never end a request, so each runs to the length that its text would take.
Run it with the interpreter that `readback env qwen-tts` prints, as `make bench-qwen` does.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import torch
from timing import compare

sys.path.append(str(Path(__file__).parents[1] / "labs"))
from readback.adapter import Prompt, Setup
from readback.speak.qwen import load

_FASTER = Path(__file__).with_name("peers") / "faster_qwen.py"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("requests", type=Path, help="as qwen_requests.py prints them")
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--turns", type=int, default=1)
    parser.add_argument("--faster", type=Path, help="a Python that has faster-qwen3-tts")
    given = parser.parse_args()
    asked = json.loads(given.requests.read_bytes())
    settings: Any = SimpleNamespace(**asked["settings"] | {"device": given.device})
    qwen = load(
        Setup(settings, {"model": given.model / "config.json"}, "", torch.get_num_threads())
    )
    batches = [[Prompt(**each) for each in batch] for batch in asked["batches"]]
    qwen.speak(warm_up := Prompt("This warms the model up.", "en", 8))
    qwen.speak_batch([warm_up])

    def ours(_: int) -> object:
        return [qwen.speak_batch(batch) for batch in batches]

    name = f"batches, {sum(map(len, batches))} requests"
    if given.faster:
        command = [given.faster, _FASTER, given.model, given.requests]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as peer:

            def theirs(_: int) -> None:
                assert peer.stdin and peer.stdout
                print(file=peer.stdin, flush=True)
                if "done\n" not in peer.stdout:
                    sys.exit("faster-qwen3-tts failed")

            compare(f"faster-qwen3-tts / {name}", theirs, ours, given.turns)
    compare(
        f"the official package / {name}",
        lambda _: [qwen.speak(each) for batch in batches for each in batch],
        ours,
        given.turns,
        warm_up=False,
    )


if __name__ == "__main__":
    main()
