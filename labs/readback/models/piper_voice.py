"""A Piper voice that gives equal samples for equal seeds."""

from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper

from readback.adapter import Floats
from readback.models.phonemes import Phonemiser
from readback.models.sessions import open_session

_NOISE_PER_ID = 2048  # 192 values a frame, for over four times the usual frames of an id


class SeededPiper:
    """Speaks as Piper does: a sentence at a time, each scaled to a full peak."""

    def __init__(self, voice: Path, threads: int = 1) -> None:
        self._phonemiser = Phonemiser(voice)
        self._config = self._phonemiser.config
        self.sample_rate: int = self._config.sample_rate
        model = onnx.load(voice)
        self._noises = _take_noise_as_input(model.graph)
        self._session = open_session(model.SerializeToString(), threads)

    def say(self, text: str, seed: int) -> Floats:
        random = np.random.default_rng(seed)
        sentences = [self._sentence(ids, random) for ids in self._phonemiser.sentences(text)]
        return np.concatenate([np.zeros(0, np.float32), *sentences])

    def _sentence(self, ids: list[int], random: np.random.Generator) -> Floats:
        config = self._config
        feed = {
            "input": np.array([ids]),
            "input_lengths": np.array([len(ids)]),
            "scales": np.array(
                [config.noise_scale, config.length_scale, config.noise_w_scale], np.float32
            ),
            **{
                name: random.standard_normal(_NOISE_PER_ID * len(ids) + 1, np.float32)
                for name in self._noises
            },
        }
        if config.num_speakers > 1:
            feed["sid"] = np.array([config.default_speaker_id])
        samples = self._session.run(None, feed)[0].ravel()
        return samples / max(np.abs(samples).max(), 1e-8)


def _take_noise_as_input(graph: onnx.GraphProto) -> list[str]:
    """Make each random node read from a new input, and return those inputs' names.

    ONNX Runtime seeds a random node once, when the session is made, and a new session for each
    request would cost more than the request.
    """
    graph.initializer.extend(numpy_helper.from_array(np.array(n), f"readback/{n}") for n in (0, 1))
    nodes: list[onnx.NodeProto] = []
    pools: list[str] = []
    for node in graph.node:
        if node.op_type != "RandomNormalLike":
            nodes.append(node)
            continue
        pool, like = f"noise{len(pools)}", node.input[0]
        pools.append(pool)
        graph.input.append(helper.make_tensor_value_info(pool, onnx.TensorProto.FLOAT, [None]))
        nodes += [
            helper.make_node("Size", [like], [f"{pool}/needed"]),
            helper.make_node("Size", [pool], [f"{pool}/given"]),
            helper.make_node(
                "Range", ["readback/0", f"{pool}/needed", "readback/1"], [f"{pool}/places"]
            ),
            helper.make_node("Mod", [f"{pool}/places", f"{pool}/given"], [f"{pool}/wrapped"]),
            helper.make_node("Gather", [pool, f"{pool}/wrapped"], [f"{pool}/flat"]),
            helper.make_node("Shape", [like], [f"{pool}/shape"]),
            helper.make_node("Reshape", [f"{pool}/flat", f"{pool}/shape"], node.output),
        ]
    graph.ClearField("node")
    graph.node.extend(nodes)
    return pools
