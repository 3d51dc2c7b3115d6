"""A block flow model in one file, with the components of its codec if that is Piper's."""

from pathlib import Path

import safetensors.torch
from torch import nn

from readback.models.blockflow.network import BlockFlow
from readback.models.blockflow.shape import FlowShape
from readback.models.components import Components
from readback.models.weights import read_shape, save_weights


def save_flow(path: Path, flow: BlockFlow, components: Components | None) -> None:
    save_weights(path, _together(flow, components).state_dict(), flow.shape)


def load_flow(path: Path) -> tuple[BlockFlow, Components | None]:
    tensors = safetensors.torch.load_file(path)
    flow = BlockFlow(FlowShape(**read_shape(path)))
    basis = tensors.get("components.basis")
    components = None if basis is None else Components(len(basis))
    _together(flow, components).load_state_dict(tensors)
    return flow.eval(), components


def _together(flow: BlockFlow, components: Components | None) -> nn.Module:
    return nn.ModuleDict({"flow": flow} | ({"components": components} if components else {}))
