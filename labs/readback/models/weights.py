"""A model's weights and its shape in one safetensors file. Planning reads it, so no torch."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import safetensors.numpy

from readback.files import write_atomically

if TYPE_CHECKING:
    from torch import Tensor


def save_weights(path: Path, tensors: dict[str, "Tensor"], shape: Any) -> None:
    """`shape` is a dataclass."""
    halves = {name: tensor.half().cpu().contiguous().numpy() for name, tensor in tensors.items()}
    write_atomically(path, safetensors.numpy.save(halves, {"shape": json.dumps(asdict(shape))}))


def read_shape(path: Path) -> dict[str, Any]:
    with safetensors.safe_open(path, "numpy") as file:
        return json.loads(file.metadata()["shape"])
