"""An optimisation loop that resumes exactly where it was stopped."""

import io
import math
import zipfile
from collections.abc import Callable, Set
from pathlib import Path

import torch
from torch import Tensor, nn

from readback.files import write_atomically
from readback.progress import say, track

_WARM_UP_STEPS = 100


def optimise(
    model: nn.Module,
    losses_at: Callable[[int], dict[str, Tensor]],
    *,
    steps: int,
    rate: float,
    checkpoint: Path,
    checkpoint_every: int,
    matrices: Set[Tensor] = frozenset(),
    betas: tuple[float, float] = (0.9, 0.98),
    decay: float = 0.02,
    is_steady: bool = False,
) -> None:
    """Minimise the sum of `losses_at(step)`, which must depend on the step alone.

    Muon takes the `matrices`, and AdamW the rest. Unless it `is_steady`, the rate warms up and then
    falls along a cosine.
    """
    rest = [each for each in model.parameters() if each not in matrices]
    optimisers: list[torch.optim.Optimizer] = [
        torch.optim.AdamW(rest, rate, betas, weight_decay=decay, fused=True)
    ]
    if matrices:
        in_order = [each for each in model.parameters() if each in matrices]
        optimisers.append(torch.optim.Muon(in_order, rate, decay, adjust_lr_fn="match_rms_adamw"))
    done = 0
    if _is_whole(checkpoint):
        saved = torch.load(checkpoint, weights_only=True)
        model.load_state_dict(saved["model"])
        for optimiser, state in zip(optimisers, saved["optimisers"], strict=True):
            optimiser.load_state_dict(state)
        done = saved["done"]
        say(f"resuming after step {done}")

    for step in track(range(done, steps), "training"):
        warm_up, fall = (step + 1) / _WARM_UP_STEPS, (1 + math.cos(math.pi * step / steps)) / 2
        losses = losses_at(step)
        model.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate if is_steady else rate * min(warm_up, fall)
            optimiser.step()
        done = step + 1
        if done % checkpoint_every == 0 or done == steps:
            states = [each.state_dict() for each in optimisers]
            # Writing a file itself, torch would not say that the disk is full.
            content = io.BytesIO()
            torch.save({"model": model.state_dict(), "optimisers": states, "done": done}, content)
            write_atomically(checkpoint, content.getvalue())
            say(f"step {done}: " + ", ".join(f"{k} {v.item():.3f}" for k, v in losses.items()))


def _is_whole(checkpoint: Path) -> bool:
    """torch writes checksums, but does not read them."""
    try:
        with zipfile.ZipFile(checkpoint) as archive:
            return archive.testzip() is None
    except (FileNotFoundError, zipfile.BadZipFile):
        return False
