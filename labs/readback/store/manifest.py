"""The manifest, whose own hash is the round's digest, and the seal that writes it."""

import itertools
import json
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Self

from pydantic import BaseModel, Field, ValidationError

from readback.errors import InputError, explain
from readback.files import file_sha256, remove_partial_files, write_atomically
from readback.store.folder import RoundFolder

FORMAT = 1


class NewerFormatError(InputError):
    """The round may be sound, but this release cannot tell."""


class Manifest(BaseModel):
    format: int = FORMAT
    id: str = Field(pattern=r"^\w[^/]*$")
    readback: str
    scoring_rules: dict[str, int]  # their versions
    outcome_rules: int
    inputs: str | None  # the stamp of what the round was made from; None if a rerun should retry
    files: dict[str, str] = {}

    @classmethod
    def read(cls, folder: RoundFolder) -> Self:
        try:
            fields = json.loads(folder.manifest.read_bytes())
            if (
                isinstance(fields, dict)
                and isinstance(found := fields.get("format"), int)
                and found > FORMAT
            ):
                raise NewerFormatError(f"{folder.manifest}: format {found} needs a newer Readback")
            return cls.model_validate(fields)
        except ValidationError as error:
            raise InputError(f"{folder.manifest}: {explain(error)}") from error
        except (OSError, ValueError, RecursionError) as error:
            raise InputError(f"{folder.manifest}: cannot be read as JSON") from error


def round_digest(folder: RoundFolder) -> str:
    return file_sha256(folder.manifest)


def hash_files(files: Mapping[str, Path]) -> dict[str, str]:
    with ThreadPoolExecutor() as pool:
        return dict(zip(files, pool.map(file_sha256, files.values()), strict=True))


def seal(built: RoundFolder, manifest: Manifest, target: RoundFolder) -> None:
    """Move a finished round into place. Whatever was there keeps its files, under its digest."""
    remove_partial_files(built.root)
    listed = manifest.model_copy(update={"files": hash_files(built.contents())})
    write_atomically(built.manifest, listed.model_dump_json(indent=1).encode() + b"\n")
    if target.manifest.exists():
        name = f"{target.root.name}@{round_digest(target)[:12]}"
        names = itertools.chain([name], (f"{name}-{count}" for count in itertools.count(2)))
        target.root.rename(
            next(path for path in map(target.root.with_name, names) if not path.exists())
        )
    built.root.rename(target.root)
