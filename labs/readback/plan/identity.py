"""Everything about a model, beyond a request's own inputs, that could change its result."""

import pkgutil
from importlib.metadata import version
from pathlib import Path
from typing import Any

from readback.config.settings import ModelSettings
from readback.config.systems import SystemSettings
from readback.errors import InputError
from readback.files import digest
from readback.plan.code import imported_files
from readback.store.manifest import hash_files
from readback.store.records import Record


class Identity(Record):
    settings: dict[str, Any]
    weights: str
    code: dict[str, str]  # a file of the snapshot, and its hash
    libraries: dict[str, str]

    def key(self) -> str:
        return digest(self.model_dump())


def fetch(model: ModelSettings) -> dict[str, Path]:
    return {part: source.fetch() for part, source in model.sources.items()}


def library_versions(model: ModelSettings) -> dict[str, str]:
    return {name: version(name) for name in model.libraries}


def weights_digest(model: ModelSettings) -> str:
    hashes = {
        part: hash_files({each.name: each for each in source.files()})
        for part, source in model.sources.items()
    }
    return digest({part: list(files.values()) for part, files in hashes.items()})


def identify(model: ModelSettings) -> Identity:
    caller = (
        "readback.speak.request" if isinstance(model, SystemSettings) else "readback.listen.hearing"
    )
    return Identity(
        settings=model.decisive(),
        weights=weights_digest(model),
        code=hash_files(imported_files(model.adapter, caller)),
        libraries=library_versions(model),
    )


def load_planned(model: ModelSettings, planned: Identity, *arguments: object) -> Any:
    """Load through the model's adapter, unless that would file results under the wrong key."""
    files = fetch(model)
    if identify(model) != planned:
        raise InputError(
            f"{model.name}: its weights, code or libraries changed after planning; run again"
        )
    return load(model, files, *arguments)


def load(model: ModelSettings, files: dict[str, Path], *arguments: object) -> Any:
    try:
        return pkgutil.resolve_name(f"{model.adapter}:load")(model, files, *arguments)
    except InputError:
        raise
    except Exception as error:
        raise InputError(
            f"{model.name} could not be loaded: {type(error).__name__}: {error}"
        ) from error
