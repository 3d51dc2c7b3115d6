"""Whisper on CTranslate2: the fast engine."""

import ctypes
from functools import partial
from importlib.metadata import distribution
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.feature_extractor import FeatureExtractor
from threadpoolctl import threadpool_limits

from readback.adapter import Floats, Heard, Listener, Setup, TimedText
from readback.listen.conversions import converted
from readback.listen.whisper_windows import frames_from, heard_in, timed

if TYPE_CHECKING:
    from readback.config.asrs import WhisperSettings

_PRECISION = {"cpu": "int8", "cuda": "float16"}
_MARGIN_FRAMES = 2  # a window reaches 1.25 to each side
_FLOOR_BELOW_PEAK = 2  # in the units that Whisper takes


class InBlocks(FeatureExtractor):
    """The same spectrogram, without the gigabytes that one transform of it all would take."""

    block_frames = 30_000

    def __call__(self, waveform: Floats, **options: Any) -> Floats:
        size, margin, hop = self.block_frames, _MARGIN_FRAMES, self.hop_length
        blocks = []
        for start in range(0, len(waveform) // hop + 1, size):
            lead = min(start, margin)
            samples = waveform[(start - lead) * hop : (start + size + margin) * hop]
            blocks.append(super().__call__(samples, **options)[:, lead : lead + size])
        whole = np.concatenate(blocks, axis=1)
        # One block has its floor already, and rounding it again could move it.
        return whole if len(blocks) == 1 else np.maximum(whole, whole.max() - _FLOOR_BELOW_PEAK)


class _Whisper(WhisperModel):
    def __init__(self, folder: Path, settings: "WhisperSettings", threads: int) -> None:
        super().__init__(
            str(folder),
            settings.device,
            compute_type=_PRECISION[settings.device],
            cpu_threads=threads,
        )
        self._settings = settings
        self.feature_extractor = InBlocks(**self.feat_kwargs)
        self._windows: list[list[int]] = []
        self.max_length = 2 * settings.max_new_tokens  # CTranslate2 stops at half of it

    def generate_with_fallback(
        self, encoded: Any, prompt: Any, tokenizer: Any, options: Any
    ) -> Any:
        decoded = super().generate_with_fallback(encoded, prompt, tokenizer, options)
        self._encoded, self._tokenizer = encoded, tokenizer
        self._windows.append(decoded[0].sequences_ids[0])
        return decoded

    def listen(self, samples: Floats, language: str) -> Heard:
        self._windows.clear()
        segments, _ = self.transcribe(
            samples,
            language=language,
            task="transcribe",
            beam_size=self._settings.beam_size,
            temperature=self._settings.temperature,
            condition_on_previous_text=self._settings.condition_on_previous_text,
            no_speech_threshold=None,  # it would drop whole windows without a trace
        )
        text = ""
        words: list[TimedText] = []
        # Segments are decoded as they are asked for, so each comes while its window is the last.
        with_windows = ((segment, self._encoded) for segment in segments)
        for seek, window in groupby(with_windows, lambda pair: pair[0].seek):
            kept, (encoded, *_) = zip(*window, strict=True)
            text += "".join(segment.text for segment in kept)
            tokens = [
                token for each in kept for token in each.tokens if token < self._tokenizer.eot
            ]
            frames = frames_from(seek, len(samples))
            words += timed(self.find_alignment(self._tokenizer, [tokens], encoded, frames)[0], seek)
        return heard_in(
            text,
            words,
            self._windows,
            samples=len(samples),
            first_timestamp=self.hf_tokenizer.token_to_id("<|notimestamps|>") + 1,
            cap=self._settings.max_new_tokens,
        )


def load(setup: Setup["WhisperSettings"]) -> Listener:
    folder = model_folder(setup.files["model"].parent, setup.weights, setup.settings.device)
    # numpy rounds the mel spectrogram differently on more threads, and that can change a word.
    threadpool_limits(1, "blas")
    if setup.settings.device == "cuda":
        load_cublas()
    return _Whisper(folder, setup.settings, setup.threads)


def load_cublas() -> None:
    """CTranslate2 asks for CUDA 12's by name. torch brings 13's, and pip puts neither on a path."""
    package = distribution("nvidia-cublas-cu12")
    ctypes.CDLL(str(package.locate_file("nvidia/cublas/lib/libcublas.so.12")))


def model_folder(folder: Path, weights: str, device: str) -> Path:
    if (folder / "model.bin").exists():
        return folder
    convert = partial(_convert, folder, _PRECISION[device])
    return converted("whisper", [weights, _PRECISION[device]], ["ctranslate2"], convert)


def _convert(folder: Path, precision: str, into: Path) -> None:
    from ctranslate2.converters import TransformersConverter
    from transformers import AutoTokenizer
    from transformers.utils import logging

    logging.disable_progress_bar()
    converter = TransformersConverter(str(folder), copy_files=["preprocessor_config.json"])
    converter.convert(str(into), quantization=precision, force=True)
    # Fine-tuned models often come without the tokenizer.json that faster-whisper reads.
    AutoTokenizer.from_pretrained(folder).backend_tokenizer.save(str(into / "tokenizer.json"))
