"""wav2vec2 on ONNX Runtime in int8: the fast engine, for a CPU."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from readback.adapter import Floats, Listener, Setup
from readback.listen.conversions import converted
from readback.listen.ctc import Ctc, Spelling
from readback.models.sessions import open_session

if TYPE_CHECKING:
    from readback.config.asrs import Wav2vec2Settings

_BLOCK_FRAMES = 25  # whose convolutions fit in a processor's cache


class _Graphs:
    def __init__(self, folder: Path, kernels: list[int], strides: list[int], threads: int) -> None:
        self._features = open_session(folder / "features.onnx", threads)
        self._letters = open_session(folder / "letters.onnx", threads)
        self._kernels, self._strides = kernels, strides
        self._hop = math.prod(strides)
        self._reach = 1 + sum((size - 1) * math.prod(strides[:n]) for n, size in enumerate(kernels))

    def best_ids(self, samples: Floats) -> list[int]:
        known = moments(samples, self._kernels, self._strides)
        # A model with layer norms has no use for them, and its graph no inputs.
        wanted = {each.name: known[each.name] for each in self._features.get_inputs()[1:]}
        step = _BLOCK_FRAMES * self._hop
        blocks = (
            samples[start : start + step - self._hop + self._reach]
            for start in range(0, len(samples) - self._reach + 1, step)
        )
        features = [self._features.run(None, {"samples": each} | wanted)[0] for each in blocks]
        return self._letters.run(None, {"features": np.concatenate(features)})[0].tolist()


def moments(samples: Floats, kernels: Sequence[int], strides: Sequence[int]) -> dict[str, Floats]:
    """Of the windows that the first convolution sees."""
    windows = sliding_window_view(samples.astype(np.float64), kernels[0])[:: strides[0]]
    both = {"mean": windows.mean(axis=0), "covariance": np.cov(windows.T, bias=True)}
    return {name: value.astype(np.float32) for name, value in both.items()}


def load(setup: Setup["Wav2vec2Settings"]) -> Listener:
    original = setup.files["model"].parent

    def convert(into: Path) -> None:
        from readback.listen.wav2vec2_export import export

        export(original, into)

    exporter = Path(__file__).with_name("wav2vec2_export.py").read_text()
    libraries = ("torch", "transformers", "onnxruntime")
    folder = converted("wav2vec2", [setup.weights, exporter], libraries, convert)
    config = json.loads(setup.files["model"].read_bytes())
    graphs = _Graphs(folder, config["conv_kernel"], config["conv_stride"], setup.threads)
    return Ctc(graphs.best_ids, Spelling(**json.loads((folder / "spelling.json").read_bytes())))
