"""A model's weights and its shape in one safetensors file."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import safetensors.torch
from torch import Tensor

from readback.files import write_atomically


def save_weights(path: Path, tensors: dict[str, Tensor], shape: Any) -> None:
    """`shape` is a dataclass."""
    halves = {name: tensor.half().cpu().contiguous() for name, tensor in tensors.items()}
    write_atomically(path, safetensors.torch.save(halves, {"shape": json.dumps(asdict(shape))}))


def read_shape(path: Path) -> dict[str, Any]:
    with safetensors.safe_open(path, "numpy") as file:
        return json.loads(file.metadata()["shape"])
