"""Reading from a sealed round only what is still as it was sealed."""

from pathlib import Path

from readback.errors import InputError
from readback.files import file_sha256
from readback.store.folder import RoundFolder
from readback.store.manifest import Manifest
from readback.store.tables import Tables


class Sealed:
    def __init__(self, root: Path) -> None:
        self.folder = RoundFolder(root)
        if not self.folder.manifest.is_file():
            raise InputError(f"{root}: not a sealed round, for it has no manifest.json")
        if irregular := self.folder.irregular():
            raise InputError(f"{root / irregular[0]} is not a plain file, as it was when sealed")
        self._files = Manifest.read(self.folder).files

    def intact(self, path: Path) -> Path:
        is_inside = path.resolve().is_relative_to(self.folder.root.resolve()) and path.is_file()
        if not is_inside or self._files.get(self.folder.name_of(path)) != file_sha256(path):
            raise InputError(f"{path} is not as it was sealed; `readback audit` says more")
        return path

    def tables(self) -> Tables:
        for path in self.folder.root.rglob("tables/*.parquet"):
            self.intact(path)
        return Tables.read(self.folder)


def outside_rounds(path: Path) -> Path:
    """A file that is added to a sealed round would fail its audit."""
    for folder in map(RoundFolder, [path.resolve(), *path.resolve().parents]):
        if folder.manifest.is_file() and folder.plan.is_file():
            raise InputError(f"{path} is inside the sealed round {folder.root}; write elsewhere")
    return path
