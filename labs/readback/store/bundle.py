"""A sealed round as one file: a ZIP of a BagIt bag, whose payload is the round."""

import logging
import shutil
import tempfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import bagit

from readback.errors import InputError
from readback.files import replacing
from readback.store.folder import RoundFolder
from readback.store.manifest import Manifest, round_digest

_DECLARATION, _PAYLOAD = "bagit.txt", "data"
_LARGEST_EXPANSION = 50  # a round's text deflates tenfold at most, and its audio is stored
_NOT_UNPACKED = (
    zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError,
    FileExistsError, IsADirectoryError, NotADirectoryError,  # a name that is a file and a folder
)  # fmt: skip

logging.getLogger(bagit.__name__).disabled = True  # its errors say it all again


class Received(NamedTuple):
    folder: RoundFolder
    faults: list[str]  # of the bag around it, if it came in one


class DamagedBundleError(InputError):
    """It is a bundle, but the round cannot be taken out of it."""


def write_bundle(folder: RoundFolder, file: Path) -> None:
    about = {
        "External-Identifier": f"sha256:{round_digest(folder)}",
        "External-Description": "A Readback round. Check it with: readback audit",
    }
    with replacing(file) as written, tempfile.TemporaryDirectory(dir=file.parent) as scratch:
        bag = shutil.copytree(folder.root, Path(scratch, Manifest.read(folder).id).resolve())
        bagit.make_bag(str(bag), about, checksums=["sha256"])
        with zipfile.ZipFile(written, "w", strict_timestamps=False) as archive:
            for path in sorted(filter(Path.is_file, bag.rglob("*"))):
                method = zipfile.ZIP_STORED if path.suffix == ".wav" else zipfile.ZIP_DEFLATED
                archive.write(path, path.relative_to(bag.parent), method)


@contextmanager
def opened(path: Path) -> Iterator[Received]:
    """A round's folder, a bundle, or a bundle that has been unpacked."""
    if not path.is_file():
        yield _in_bag(path) if (path / _DECLARATION).exists() else Received(RoundFolder(path), [])
        return
    with path.open("rb") as file:
        if file.read(2) != b"PK":
            raise InputError(f"{path}: neither a round's folder nor a bundle")
    with tempfile.TemporaryDirectory() as scratch:
        try:
            with zipfile.ZipFile(path) as archive:
                top = _only_folder(archive, path)
                archive.extractall(scratch)
        except _NOT_UNPACKED as error:
            raise DamagedBundleError(f"{path}: damaged or cut short: {error}") from error
        yield _in_bag(Path(scratch, top))


def _only_folder(archive: zipfile.ZipFile, file: Path) -> str:
    """Unpacking would quietly rename or overwrite these, and another tool might not."""
    names = Counter(PurePosixPath(name) for name in archive.namelist())
    tops = [name.parts[0] for name in names if name.parts[1:] == (_DECLARATION,)]
    if len(tops) != 1:
        raise InputError(f"{file}: not a bundle, for it does not hold one {_DECLARATION}")
    for name, count in names.items():
        if count > 1 or ".." in name.parts or name.is_absolute() or name.parts[:1] != (*tops,):
            raise DamagedBundleError(f"{name}: twice in the bundle, or outside its bag")
    size = sum(each.file_size for each in archive.infolist())
    if size > _LARGEST_EXPANSION * file.stat().st_size:
        raise DamagedBundleError(
            f"{file}: it would unpack to over {_LARGEST_EXPANSION} times its size"
        )
    return tops[0]


def _in_bag(root: Path) -> Received:
    if irregular := RoundFolder(root).irregular():
        raise DamagedBundleError(f"{irregular[0]}: a link or a device, where a bag has only files")
    faults = []
    try:
        bag = bagit.Bag(str(root))
        # Its own check lets a path lead to any neighbour whose name starts like the bag's.
        if outside := [name for name in bag.entries if ".." in PurePosixPath(name).parts]:
            raise bagit.BagError(f"{outside[0]} is outside it")
        bag.validate()
    except bagit.BagValidationError as error:
        faults = [str(each) for each in error.details or [error]]
    except (bagit.BagError, ValueError, LookupError) as error:
        faults = [str(error)]
    return Received(RoundFolder(root / _PAYLOAD), [f"the bag: {each}" for each in faults])
