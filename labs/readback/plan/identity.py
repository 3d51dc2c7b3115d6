"""Everything about a model's files and code that could change its result."""

from typing import Any

from readback.config.settings import ModelSettings
from readback.errors import InputError
from readback.files import digest
from readback.plan.imports import deciding_files
from readback.store.manifest import hash_files
from readback.store.records import Record


class Identity(Record):
    settings: dict[str, Any]
    weights: str
    code: dict[str, str]  # a file of the snapshot, and its hash

    def key(self) -> str:
        return digest(self.model_dump())


def weights_digest(model: ModelSettings) -> str:
    """Of the files' contents alone, so that a model is the same wherever it lies."""
    hashes = {
        part: hash_files({str(each): each for each in files})
        for part, files in model.files().items()
    }
    return digest({part: list(files.values()) for part, files in hashes.items()})


def identify(model: ModelSettings) -> Identity:
    return Identity(
        settings=model.decisive(),
        weights=weights_digest(model),
        code=hash_files(deciding_files(*model.modules())),
    )


def confirm(model: ModelSettings, planned: Identity) -> None:
    """Before new work, which would otherwise be stored under the key of other weights or code."""
    if identify(model) != planned:
        raise InputError(f"{model.name}: its files or code changed after planning; run again")
