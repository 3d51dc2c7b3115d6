"""A transformers wav2vec2 as two int8 ONNX graphs: its convolutions, and all that follows them."""

import io
import json
import logging
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any, cast

import numpy as np
import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer
from torch import Tensor, nn
from transformers import AttentionInterface

from readback.adapter import ASR_RATE, Floats
from readback.listen.wav2vec2_onnx import moments
from readback.listen.wav2vec2_transformers import load_model, spelling_of

_OPSET = 20  # the first with Gelu
_EXACT_DIRECTIONS = 32
_PROBE_SAMPLES = 32_000
_LEAST_PEAK = 1e-12
_CHANNELS_TO_A_SCALE = 128
_INT8_PRODUCTS = 4  # of ONNX Runtime's levels of accuracy


class _Convolution(nn.Module):
    """One of the model's layers, as a matrix product over [frames, channels]."""

    def __init__(self, layer: Any) -> None:
        super().__init__()
        self._width, self._stride = layer.conv.kernel_size[0], layer.conv.stride[0]
        self._weight = nn.Parameter(layer.conv.weight.permute(2, 1, 0).flatten(0, 1))
        self._bias, self._activation = layer.conv.bias, layer.activation
        self._norm = getattr(layer, "layer_norm", nn.Identity())

    def _windows(self, frames: Tensor) -> Tensor:
        starts = torch.arange(0, frames.shape[0] - self._width + 1, self._stride)
        return frames[starts[:, None] + torch.arange(self._width)].flatten(1)

    def _finish(self, summed: Tensor) -> Tensor:
        return self._activation(self._norm(summed if self._bias is None else summed + self._bias))


class _First(_Convolution):
    def __init__(self, layer: Any) -> None:
        super().__init__(layer)
        self.exact = _Product(self._weight)

    def forward(self, samples: Tensor, mean: Tensor, covariance: Tensor) -> Tensor:
        windows = self._windows(samples[:, None])
        if not isinstance(self._norm, nn.GroupNorm):
            return self._finish(self.exact(windows))
        # It normalises over all time, which the windows' moments stand for in a short block.
        variance = (self.exact(covariance) * self._weight).sum(0)
        weight = self._weight * (self._norm.weight / (variance + self._norm.eps).sqrt())
        return self._activation(torch.addmm(self._norm.bias, windows - mean, weight))


class _Later(_Convolution):
    """In int8, but for the few directions that hold most of its input.

    The weights cancel those almost wholly, so their rounding errors would drown what is left.
    """

    def __init__(self, layer: Any, probe: Tensor) -> None:
        super().__init__(layer)
        largest = torch.linalg.eigh(probe.T @ probe).eigenvectors[:, -_EXACT_DIRECTIONS:]
        self.exact_into, self.exact_back = _Product(largest), _Product(largest.T)
        self.exact = _Product(torch.block_diag(*[largest.T] * self._width) @ self._weight)

    def forward(self, frames: Tensor) -> Tensor:
        large = self.exact_into(frames)
        rest = frames - self.exact_back(large)
        # A block has one int8 scale, so each window is brought to the same peak.
        peak = self._windows(rest.abs().amax(1, keepdim=True)).amax(1, keepdim=True) + _LEAST_PEAK
        rounded = self._windows(rest) * peak.reciprocal() @ self._weight
        return self._finish(rounded * peak + self.exact(self._windows(large)))


class _Product(nn.Module):
    """Under a name with `exact` in it, it is not quantised."""

    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        self._weight = nn.Parameter(weight.contiguous().clone())

    def forward(self, rows: Tensor) -> Tensor:
        return rows @ self._weight


class _Features(nn.Module):
    def __init__(self, model: Any, probe: Mapping[str, Tensor]) -> None:
        super().__init__()
        first, *later = model.wav2vec2.feature_extractor.conv_layers
        self._first, self._later = _First(first), nn.Sequential()
        for layer in later:
            self._later.append(_Later(layer, self(**probe)))

    def forward(self, samples: Tensor, mean: Tensor, covariance: Tensor) -> Tensor:
        return self._later(self._first(samples, mean, covariance))


class _Letters(nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self._model = model
        model.wav2vec2.feature_extractor = nn.Identity()

    def forward(self, features: Tensor) -> Tensor:
        return self._model(features.T[None]).logits[0].argmax(-1)


class _FusedAttention(torch.autograd.Function):
    """ONNX Runtime's own operator, which never holds all the weights at once."""

    @staticmethod
    def forward(_: Any, query: Tensor, key: Tensor, value: Tensor, heads: int) -> Tensor:
        return query.clone()  # tracing needs only its shape

    @staticmethod
    def symbolic(graph: Any, query: Any, key: Any, value: Any, heads: int) -> Any:
        fused = graph.op("com.microsoft::MultiHeadAttention", query, key, value, num_heads_i=heads)
        return fused.setType(query.type())


def _attend(module: Any, *heads: Tensor, **_: Any) -> tuple[Tensor, None]:
    query, key, value = (each.transpose(1, 2).flatten(2) for each in heads[:3])
    return _FusedAttention.apply(query, key, value, module.num_heads), None


@torch.no_grad()
def export(folder: Path, into: Path) -> None:
    torch.set_num_threads(1)  # the graphs must not depend on how sums were shared out
    AttentionInterface.register("fused", _attend)
    model = load_model(folder, attn_implementation="fused")
    positions = model.wav2vec2.encoder.pos_conv_embed.conv
    nn.utils.parametrize.remove_parametrizations(positions, "weight")
    noise = _swelling_noise()
    inputs = {"samples": noise} | moments(noise, model.config.conv_kernel, model.config.conv_stride)
    probe = {name: torch.from_numpy(value) for name, value in inputs.items()}
    features = _Features(model, probe)
    logging.disable(logging.WARNING)  # advice on graphs that are not the user's
    _write_with_one_scale(_traced(features, probe), into / "features.onnx")
    letters = _traced(_Letters(model), {"features": features(**probe)})
    _write_with_many_scales(letters, into / "letters.onnx")
    (into / "spelling.json").write_text(json.dumps(spelling_of(folder, model)._asdict()))


def _swelling_noise() -> Floats:
    """With a spectrum like that of speech, which is all that finding the directions takes."""
    spectrum = np.fft.rfft(np.random.RandomState(0).randn(_PROBE_SAMPLES))
    noise = np.fft.irfft(spectrum / (np.fft.rfftfreq(_PROBE_SAMPLES, 1 / ASR_RATE) + 200))
    swelling = noise * np.arange(_PROBE_SAMPLES)
    return (swelling / swelling.std()).astype(np.float32)


def _traced(module: nn.Module, example: Mapping[str, Tensor]) -> onnx.ModelProto:
    traced = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            module.eval(),
            tuple(example.values()),
            cast("Any", traced),
            input_names=list(example),
            dynamic_axes={next(iter(example)): {0: "length"}},
            opset_version=_OPSET,
            dynamo=False,
        )
    return onnx.load_from_string(traced.getvalue())


def _write_with_one_scale(graph: onnx.ModelProto, file: Path) -> None:
    quantize_dynamic(
        graph,
        file,
        op_types_to_quantize=["MatMul"],
        nodes_to_exclude=[node.name for node in graph.graph.node if "exact" in node.name],
        per_channel=True,
        reduce_range=True,  # seven bits, since a processor without VNNI overflows on eight
        weight_type=QuantType.QInt8,
    )


def _write_with_many_scales(graph: onnx.ModelProto, file: Path) -> None:
    """A few of the transformer's values are so large that a scale shared with them costs words."""
    quantiser = MatMulNBitsQuantizer(
        graph,
        bits=8,
        block_size=_CHANNELS_TO_A_SCALE,
        is_symmetric=True,
        accuracy_level=_INT8_PRODUCTS,
    )
    quantiser.process()
    onnx.save(quantiser.model.model, file)
