"""Piper's LJSpeech voice, cut in two: a front that teaches and a frozen waveform decoder."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from platformdirs import user_cache_path

from readback.adapter import Floats
from readback.errors import InputError
from readback.files import file_sha256, write_atomically
from readback.models.sessions import open_session

VOICE_SHA256 = "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22"
SAMPLE_RATE = 22_050
SAMPLES_PER_FRAME = 256

_LATENT_NOISE = 0.15  # the decoder was trained on noisy latents
_CHUNK_FRAMES = 1024  # rendering takes about 20 MB for each second of audio
_CONTEXT_FRAMES = 64  # more than the convolutions reach, so that chunks leave no seam


@dataclass(frozen=True)
class Prior:
    """What the teacher would say for each phoneme id."""

    mean: Floats  # [ids, 192]
    frames: NDArray[np.int64]  # [ids], each at least 1


class Teacher:
    """Gives aligned latents without rendering any audio."""

    _INPUTS = ("input", "input_lengths", "scales")
    _OUTPUTS = ("/enc_p/Split_output_0", "/Ceil_output_0")

    def __init__(self, voice: Path, seed: int | None, threads: int) -> None:
        """With no seed, durations have no noise."""
        duration_noise = 0 if seed is None else 0.333
        self._scales = np.array([0.667, 1.0, duration_noise], np.float32)  # the voice's own
        onnxruntime.set_seed(seed or 0)  # a session takes its seed when it is made
        self._session = open_session(_cut(voice, "front", self._INPUTS, self._OUTPUTS), threads)

    def __call__(self, ids: list[int]) -> Prior:
        feed = (np.array([ids]), np.array([len(ids)]), self._scales)
        mean, frames = self._session.run(None, dict(zip(self._INPUTS, feed, strict=True)))
        return Prior(mean[0].T, np.maximum(frames.ravel(), 1).astype(np.int64))


class Decoder:
    """Mean latents to a waveform. Its noise is fixed, so they alone decide the samples."""

    _INPUTS = ("/Add_output_0", "/Cast_2_output_0")

    def __init__(self, voice: Path, threads: int) -> None:
        self._session = open_session(_cut(voice, "back", self._INPUTS, ("output",)), threads)

    def __call__(self, latents: Floats) -> Floats:
        """[frames, 192] to [frames * SAMPLES_PER_FRAME]."""
        noise = np.random.default_rng(0).standard_normal(latents.shape, np.float32)
        latents = latents + _LATENT_NOISE * noise
        chunks = []
        for start in range(0, len(latents), _CHUNK_FRAMES):
            lead = min(start, _CONTEXT_FRAMES)
            samples = self._render(latents[start - lead : start + _CHUNK_FRAMES + _CONTEXT_FRAMES])
            chunks.append(samples[lead * SAMPLES_PER_FRAME :][: _CHUNK_FRAMES * SAMPLES_PER_FRAME])
        return np.concatenate(chunks)

    def _render(self, latents: Floats) -> Floats:
        feed = (latents.T[None], np.ones((1, 1, len(latents)), np.float32))
        return self._session.run(None, dict(zip(self._INPUTS, feed, strict=True)))[0].ravel()


def _cut(voice: Path, half: str, inputs: tuple[str, ...], outputs: tuple[str, ...]) -> Path:
    if file_sha256(voice) != VOICE_SHA256:
        raise InputError(f"{voice}: not the en_US-ljspeech-medium voice (SHA-256 {VOICE_SHA256})")
    cached = user_cache_path("readback") / f"{VOICE_SHA256[:16]}-{half}.onnx"
    if not cached.exists():
        import onnx
        from onnx.helper import make_tensor_value_info
        from onnx.utils import Extractor

        model = onnx.load(voice)
        model.graph.value_info.extend(
            make_tensor_value_info(name, onnx.TensorProto.FLOAT, None)
            for name in inputs + outputs
            if name.startswith("/")  # inner tensors, which the export left undeclared
        )
        part = Extractor(model).extract_model(list(inputs), list(outputs))
        write_atomically(cached, part.SerializeToString())
    return cached
