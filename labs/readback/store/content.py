"""The content store: equal work is done once, across routes and rounds."""

import hashlib
import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Self, TypeVar

from readback.audio import Audio
from readback.files import file_sha256, write_atomically
from readback.progress import track
from readback.store.claims import Claim
from readback.store.records import Record, Sound, wav_path

Kept = TypeVar("Kept", bound=Record)
Subject = TypeVar("Subject")

_KINDS = ("entries", "audio", "training")
_OURS = re.compile(
    r"(entries|audio)/[0-9a-f]{2}/([0-9a-f]{64}(\.wav)?|\.\w+\.partial)|training/[0-9a-f]{12}/.+"
)


class Store:
    """Anything damaged reads as absent, so that its work is done again."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.claim: Callable[[Path], None] = lambda _: None

    @classmethod
    def of(cls, results: Path) -> Self:
        return cls(Path(os.environ.get("READBACK_STORE") or results / ".store"))

    def used_by(self, run: str, results: Path) -> Self:
        self.claim = Claim(self.root, results, run).add
        return self

    def contents(self) -> dict[str, Path]:
        """By name. `READBACK_STORE` may name a folder that holds other things too."""
        paths = (path for kind in _KINDS for path in self.root.glob(f"{kind}/*/*"))
        named = {path.relative_to(self.root).as_posix(): path for path in paths}
        return {name: path for name, path in named.items() if _OURS.fullmatch(name)}

    def recall(self, key: str, kind: type[Kept]) -> Kept | None:
        self.claim(path := self._entry(key))
        checksum, _, body = (path.read_bytes() if path.exists() else b"").partition(b"\n")
        if checksum != _checksum(key, body):
            return None
        record = kind.model_validate_json(body)
        return record if all(self._holds(sound.sha256) for sound in record.sounds()) else None

    def remember(self, key: str, record: Record) -> None:
        body = record.model_dump_json().encode()
        self.claim(self._entry(key))
        write_atomically(self._entry(key), _checksum(key, body) + b"\n" + body)

    def recall_or_make(
        self,
        wanted: Mapping[str, Subject],
        kind: type[Kept],
        make: Callable[[Subject], Kept],
        *,
        before_new: Callable[[], None],
        label: str,
    ) -> tuple[dict[str, Kept], int]:
        """Each key's record, and how many of them had to be made."""
        records = {key: record for key in wanted if (record := self.recall(key, kind))}
        new = [key for key in wanted if key not in records]
        if new:
            before_new()
        for key in track(new, label):
            records[key] = make(wanted[key])
            self.remember(key, records[key])
        return records, len(new)

    def put(self, audio: Audio) -> Sound:
        wav = audio.wav()
        sha256 = hashlib.sha256(wav).hexdigest()
        if not self._holds(sha256):
            write_atomically(self.wav(sha256), wav)
        return Sound(
            wav=wav_path(sha256), sha256=sha256, samples=len(audio.samples), sample_rate=audio.rate
        )

    def wav(self, sha256: str) -> Path:
        return self.root / "audio" / sha256[:2] / f"{sha256}.wav"

    def training(self, code: str) -> Path:
        return self.root / "training" / code[:12]

    def holds_trained(self, weights: Path) -> bool:
        self.claim(weights.parent)
        noted = weights.with_suffix(".sha256")
        is_there = weights.exists() and noted.exists()
        return is_there and noted.read_bytes() == file_sha256(weights).encode()

    def note_trained(self, weights: Path) -> None:
        write_atomically(weights.with_suffix(".sha256"), file_sha256(weights).encode())

    def _holds(self, sha256: str) -> bool:
        self.claim(self.wav(sha256))
        return self.wav(sha256).exists() and file_sha256(self.wav(sha256)) == sha256

    def _entry(self, key: str) -> Path:
        return self.root / "entries" / key[:2] / key


def _checksum(key: str, body: bytes) -> bytes:
    return hashlib.sha256(key.encode() + body).hexdigest().encode()
