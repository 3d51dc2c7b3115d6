"""A folder of audio that was made elsewhere."""

import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePath
from typing import ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, PositiveInt, ValidationError

from readback.config.settings import ExistingFolder
from readback.config.systems.base import SystemSettings
from readback.errors import InputError, explain
from readback.inputs import read_text
from readback.texts.language import Language
from readback.texts.text import Text

# The usual endings of what libsndfile reads.
AUDIO_ENDINGS = frozenset(
    ".wav .wave .flac .mp3 .ogg .oga .opus .aif .aiff .aifc "
    ".au .snd .caf .w64 .rf64 .sph .nist .voc".split()
)


class Sidecar(BaseModel):
    """`<text id>.json` beside a recording."""

    model_config = ConfigDict(allow_inf_nan=False)

    tokens: list[int] | None = None
    cap: PositiveInt | None = None
    seconds: NonNegativeFloat | None = None

    @classmethod
    def of(cls, recording: Path) -> Self:
        file = recording.with_suffix(".json")
        try:
            return cls.model_validate_json(read_text(file)) if file.exists() else cls()
        except ValidationError as error:
            raise InputError(f"{file}: {explain(error)}") from error


class RecordingsSettings(SystemSettings):
    kind: Literal["recordings"] = "recordings"
    folder: ExistingFolder
    eos_token: int | None = None  # for the sidecars' tokens
    found: dict[str, str] = Field({})  # each text's file in the folder, which planning fills in
    device: Literal["cpu"] = "cpu"
    python: None = None

    natural_stop: ClassVar = "UNKNOWN"
    libraries: ClassVar = ("soundfile",)
    samples: ClassVar = False
    takes_pieces: ClassVar = False
    reuse: ClassVar = "never"  # reading a file again costs no more than hashing it
    caller = "readback.speak.recordings:RecordingsCaller"
    _LOCATIONS = ("folder", "found")

    def knows(self, language: Language) -> bool:
        return True

    def end_token(self) -> int | None:
        return self.eos_token

    def files(self) -> dict[str, list[Path]]:
        recordings = [self.folder / name for name in self.found.values()]
        sidecars = [file.with_suffix(".json") for file in recordings]
        return {"recordings": recordings, "sidecars": list(filter(Path.exists, sidecars))}

    def for_texts(self, texts: Sequence[Text]) -> Self:
        return self.model_copy(update={"found": find_recordings(self.folder, texts)})

    def verify(self, files: Mapping[str, Path], languages: set[Language]) -> None:
        for name in self.found.values():
            if Sidecar.of(self.folder / name).tokens is not None and self.eos_token is None:
                raise ValueError(
                    f"the sidecar of {name} has tokens, so the system needs `eos_token`"
                )


def find_recordings(folder: Path, texts: Sequence[Text]) -> dict[str, str]:
    """Each text's file within the folder, for the texts that have one."""
    candidates = defaultdict(list)
    for inside in {PurePath(text.id).parent for text in texts}:
        if not inside.is_absolute() and ".." not in inside.parts and (folder / inside).is_dir():
            for file in sorted((folder / inside).iterdir()):
                if file.suffix.lower() in AUDIO_ENDINGS and file.is_file():
                    for name in (file.stem, file.name):
                        candidates[_composed((inside / name).as_posix())].append(
                            (inside / file.name).as_posix()
                        )
    found = {text.id: names for text in texts if (names := candidates.get(_composed(text.id)))}
    if not found:
        raise ValueError(f"{folder} has no recording of any text; name each like {texts[0].id}.wav")
    for names in found.values():
        if len(names) > 1:
            raise ValueError(f"{folder} has both {' and '.join(names)}; keep one")
    return {id_: names[0] for id_, names in found.items()}


def _composed(name: str) -> str:
    """A Mac may write a file's é as two characters."""
    return unicodedata.normalize("NFC", name)
