"""Waveforms: mono 16-bit PCM in the store, float32 for the models."""

import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from readback.adapter import Floats
from readback.errors import InputError

LONGEST_HOURS = 6
MOST_SAMPLES = 2**30  # of one channel: as many hours at 48 kHz

# A streaming writer cannot know the length. libsndfile reads on past 0xFFFFFFFF, but not past 0.
_UNSTATED_LENGTH = re.compile(rb"\A(RIFF....WAVE.{0,200}?data)\0\0\0\0", re.DOTALL)
_HEADER_BYTES = 256
_UNSTATED_FRAMES = 2**62  # libsndfile gives more for a FLAC or Ogg stream
_BLOCK = 2**20  # samples; a whole recording as floats can be gigabytes
_FULL_SCALE = 32_768


class Audio(NamedTuple):
    samples: NDArray[np.int16]
    rate: int

    @classmethod
    def from_floats(cls, samples: Floats, rate: int) -> "Audio":
        rounded = np.empty(len(samples), np.int16)
        for start in range(0, len(samples), _BLOCK):
            block = samples[start : start + _BLOCK].clip(-1, (_FULL_SCALE - 1) / _FULL_SCALE)
            rounded[start : start + _BLOCK] = np.rint(block * _FULL_SCALE)
        return cls(rounded, rate)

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


class TooLongError(ValueError):
    pass


def decode(source: bytes | Path, most_samples: int = MOST_SAMPLES) -> tuple[Floats, int]:
    """Any format that libsndfile reads, mixed down to mono. Its length is that of what decodes."""
    with _opened(source) as file, soundfile.SoundFile(file) as sound:
        rate, mono = sound.samplerate, bytearray()  # which grows in place
        most = min(LONGEST_HOURS * 3600 * rate, most_samples)
        too_long = TooLongError(
            f"longer than {most / rate / 3600:.3g} hours, the most at {rate} Hz"
        )
        if most < sound.frames < _UNSTATED_FRAMES:
            raise too_long
        while len(block := sound.read(_BLOCK // sound.channels, "float32", always_2d=True)):
            mono += block.mean(axis=1).data
            if len(mono) > most * block.itemsize:
                raise too_long
        return np.frombuffer(mono, np.float32), rate


def _opened(source: bytes | Path) -> BinaryIO:
    file = source.open("rb") if isinstance(source, Path) else io.BytesIO(source)
    header = file.read(_HEADER_BYTES)
    if file.seekable() and not _UNSTATED_LENGTH.match(header):
        file.seek(0)
        return file
    with file:
        return io.BytesIO(_UNSTATED_LENGTH.sub(b"\\1\xff\xff\xff\xff", header) + file.read())


def decode_file(file: Path) -> tuple[Floats, int]:
    try:
        return decode(file)
    except TooLongError as error:
        raise InputError(f"{file}: {error}; split it") from error
    except (soundfile.SoundFileError, ValueError, TypeError) as error:  # the last for a .raw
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
