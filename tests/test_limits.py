"""Input past a limit is refused in a process that has too little memory to take it in."""

import os
import resource
import struct
from pathlib import Path

import numpy as np
import pytest
import soundfile

from readback.audio import TooLongError, decode, decode_file
from readback.errors import InputError
from readback.inputs import LARGEST_FILE_MB
from readback.plan.texts import MOST_TEXTS
from support import readback, refused

CAP = 2**30


def capped(*arguments, **options):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))

    one_thread = os.environ | {"OMP_NUM_THREADS": "1"}  # each has buffers of its own
    return refused(readback(*arguments, preexec_fn=cap, env=one_thread, timeout=120, **options))


def sparse(file, size, header=b""):
    with file.open("wb") as opened:
        opened.write(header)
        opened.truncate(len(header) + size)
    return file


def silent_wav(file, seconds, rate):
    size = 2 * rate * seconds
    fields = (b"RIFF", size + 36, b"WAVEfmt ", 16, 1, 1, rate, 2 * rate, 2, 16, b"data", size)
    return sparse(file, size, struct.pack("<4sI8sIHHIIHH4sI", *fields))


def run_on(tmp_path, name):
    (tmp_path / "r.yaml").write_text(f"texts: {name}\nsystems: piper")
    return capped("run", "r.yaml", cwd=tmp_path)


def test_a_huge_file(tmp_path):
    sparse(tmp_path / "t.txt", 8 * CAP)
    assert f"t.txt: larger than {LARGEST_FILE_MB} MB" in run_on(tmp_path, "t.txt")


@pytest.mark.parametrize("name", ["t.txt", "t.tsv"])
def test_too_many_texts(tmp_path, name):
    (tmp_path / name).write_text("text\n" + "Go.\n" * 30_000_000)
    assert f"at most {MOST_TEXTS:,} texts" in run_on(tmp_path, name)


def test_too_long_a_text(tmp_path):
    (tmp_path / "t.txt").write_text("Go on. " * 17_000_000)
    assert "t.txt:1: a text has at most 400,000 characters" in run_on(tmp_path, "t.txt")
    checked = capped("check", "a.wav", "--text-file", "t.txt", cwd=tmp_path)
    assert "at most 400,000 characters" in checked


def test_too_long_a_recording(tmp_path):
    silent_wav(tmp_path / "a.wav", 6 * 3600 + 1, 44_100)
    message = "a.wav: longer than 6 hours, the most at 44100 Hz; split it"
    assert message in capped("check", "a.wav", "--text", "Go.", cwd=tmp_path)


def test_audio_is_read_from_a_pipe_and_headerless_audio_is_refused(tmp_path):
    wav = silent_wav(tmp_path / "a.wav", 1, 8000).read_bytes()
    reading, writing = os.pipe()
    with os.fdopen(writing, "wb") as pipe:
        pipe.write(wav)
    assert len(decode_file(Path(f"/dev/fd/{reading}"))[0]) == 8000
    with pytest.raises(InputError, match="cannot be read as audio"):
        decode_file(sparse(tmp_path / "a.raw", 100))


def test_a_stream_that_states_no_length_is_counted_as_it_decodes(tmp_path):
    soundfile.write(file := tmp_path / "a.flac", np.zeros(3_000_000), 8000)
    content = bytearray(file.read_bytes())
    content[22:26] = bytes(4)
    with pytest.raises(TooLongError):
        decode(bytes(content), 2_000_000)
