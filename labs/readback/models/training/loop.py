"""An optimisation loop that resumes exactly where it was stopped."""

import math
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

from readback.files import replacing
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
) -> None:
    """Minimise the sum of `losses_at(step)`, which must depend on the step alone."""
    optimiser = torch.optim.AdamW(
        model.parameters(), rate, betas=(0.9, 0.98), weight_decay=0.02, fused=True
    )
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, weights_only=True)
        model.load_state_dict(saved["model"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["done"]
        say(f"resuming after step {done}")

    for step in track(range(done, steps), "training"):
        warm_up, decay = (step + 1) / _WARM_UP_STEPS, (1 + math.cos(math.pi * step / steps)) / 2
        optimiser.param_groups[0]["lr"] = rate * min(warm_up, decay)
        losses = losses_at(step)
        optimiser.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimiser.step()
        done = step + 1
        if done % checkpoint_every == 0 or done == steps:
            with replacing(checkpoint) as scratch:
                torch.save(
                    {
                        "model": model.state_dict(),
                        "optimiser": optimiser.state_dict(),
                        "done": done,
                    },
                    scratch,
                )
            say(f"step {done}: " + ", ".join(f"{k} {v.item():.3f}" for k, v in losses.items()))
