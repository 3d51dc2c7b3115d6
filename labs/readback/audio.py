"""Waveforms: mono 16-bit PCM in the store, float32 for the models."""

import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from readback.adapter import Floats
from readback.errors import InputError

LONGEST_HOURS = 6

# A streaming writer cannot know the length. libsndfile reads on past 0xFFFFFFFF, but not past 0.
_UNSTATED_LENGTH = re.compile(rb"\A(RIFF....WAVE.{0,200}?data)\0\0\0\0", re.DOTALL)
_FULL_SCALE = 32_768


class Audio(NamedTuple):
    samples: NDArray[np.int16]
    rate: int

    @classmethod
    def from_floats(cls, samples: Floats, rate: int) -> "Audio":
        scaled = samples.clip(-1, (_FULL_SCALE - 1) / _FULL_SCALE)
        scaled *= _FULL_SCALE  # in place, since an hour is a third of a gigabyte
        return cls(np.rint(scaled, out=scaled).astype(np.int16), rate)

    @classmethod
    def read(cls, path: Path) -> "Audio":
        return cls(*soundfile.read(path, dtype="int16"))

    def wav(self) -> bytes:
        """Equal samples give equal bytes: unlike float WAV, PCM carries no timestamp."""
        buffer = io.BytesIO()
        soundfile.write(buffer, self.samples, self.rate, format="WAV", subtype="PCM_16")
        return buffer.getvalue()

    def floats(self, rate: int) -> Floats:
        return soxr.resample(self.samples / np.float32(_FULL_SCALE), self.rate, rate)


def decode(content: bytes) -> tuple[Floats, int]:
    """Any format that libsndfile reads, mixed down to mono. Its length is that of what decodes."""
    content = _UNSTATED_LENGTH.sub(b"\\1\xff\xff\xff\xff", content)
    with soundfile.SoundFile(io.BytesIO(content)) as sound:
        blocks, seconds = [np.zeros(0, np.float32)], 0
        while len(block := sound.read(sound.samplerate, "float32", always_2d=True)):
            blocks.append(block.mean(axis=1))
            if (seconds := seconds + 1) > LONGEST_HOURS * 3600:
                raise ValueError(f"it is longer than {LONGEST_HOURS} hours")
        return np.concatenate(blocks), sound.samplerate


def decode_file(file: Path) -> tuple[Floats, int]:
    try:
        return decode(file.read_bytes())
    except (soundfile.SoundFileError, ValueError) as error:
        raise InputError(f"{file}: cannot be read as audio") from error


def gap_samples(rate: int, gap_ms: int) -> int:
    return rate * gap_ms // 1000


def concatenate(pieces: Sequence[Audio], gap_ms: int) -> Audio:
    """The pieces as they are, with zeros between them."""
    rate = next((piece for piece in pieces if len(piece.samples)), pieces[0]).rate
    gap = np.zeros(gap_samples(rate, gap_ms), np.int16)
    return Audio(
        np.concatenate([part for piece in pieces for part in (gap, piece.samples)][1:]), rate
    )
