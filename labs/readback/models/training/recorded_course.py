"""A user's own recordings as a course."""

import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import safetensors.torch
from torch import Tensor

from readback.files import digest, write_atomically
from readback.models.blockflow.frames import spoken_frames
from readback.models.codecs.base import Codec, encode_file
from readback.models.training.flow_course import UNREFERENCED, Utterance
from readback.progress import track


class Recording(NamedTuple):
    file: Path
    text: str
    reference: Path | None  # else another recording in the same folder


class RecordedCourse:
    """Each file is encoded once and kept under `work`, so only a batch is ever in memory."""

    guide_width = 0

    def __init__(self, recordings: Sequence[Recording], codec: Codec, work: Path) -> None:
        self._recordings, self._codec, self._work = recordings, codec, work
        self._folders = defaultdict(list)
        self.lengths = []
        for recording in track(recordings, "encode"):
            self._folders[recording.file.parent].append(recording.file)
            self.lengths.append(len(self._frames(recording.file)))
            if recording.reference:
                self._frames(recording.reference)

    def draw(self, index: int, rng: random.Random) -> Utterance:
        file, text, reference = self._recordings[index]
        frames = self._frames(file)
        reference = reference or rng.choice(self._folders[file.parent])
        # A recording as its own reference would teach the model to copy.
        is_referenced = reference != file and rng.random() >= UNREFERENCED
        return Utterance(
            self._codec.ids(text), frames, self._frames(reference) if is_referenced else frames[:0]
        )

    def _frames(self, file: Path) -> Tensor:
        name = digest(str(file))
        kept = self._work / "latents" / name[:2] / f"{name}.safetensors"
        if not kept.exists():
            frames = spoken_frames(encode_file(self._codec, file))
            write_atomically(kept, safetensors.torch.save({"frames": frames}))
        return safetensors.torch.load_file(kept)["frames"]
