"""Model files, from a folder or by name from huggingface.co."""

import glob
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from readback.errors import InputError
from readback.progress import say


@dataclass(frozen=True)
class Source:
    location: str  # an absolute folder, or a repository on the hub
    patterns: tuple[str, ...]  # the first matches the main file
    revision: str | None = None
    mend: str = "check its name"  # for when the main file is not there

    def fetch(self) -> Path:
        """The main file, downloaded with the rest where need be."""
        if not self._folder():
            self._download()
        return self.main_file()

    def main_file(self) -> Path:
        folder = self._folder()
        found = sorted(folder.glob(self.patterns[0])) if folder else []
        if not found:
            raise InputError(f"{self.location} has no {self.patterns[0]}; {self.mend}")
        return found[0]

    def files(self) -> list[Path]:
        """What is on this machine now, without asking the network."""
        folder = self._folder()
        return (
            sorted({path for pattern in self.patterns for path in folder.glob(pattern)})
            if folder
            else []
        )

    def _folder(self) -> Path | None:
        if Path(self.location).is_absolute():
            return Path(self.location)
        try:
            return self._snapshot(local_files_only=True)
        except (FileNotFoundError, ValueError):  # not here yet, or no name that the hub could have
            return None

    def _download(self) -> None:
        from readback.download_progress import DownloadProgress

        say(f"download {self.location}")
        try:
            self._snapshot(tqdm_class=DownloadProgress)
        except (OSError, ValueError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise InputError(f"cannot get {self.location} from huggingface.co: {cause}") from error

    def _snapshot(self, **options: Any) -> Path:
        from huggingface_hub import snapshot_download

        wanted = list(self.patterns)
        return Path(
            snapshot_download(
                self.location, revision=self.revision, allow_patterns=wanted, **options
            )
        )


def local_file(path: Path, *companions: str) -> Source:
    """A file, and those beside it whose names add one of these endings."""
    return Source(
        str(path.parent), tuple(glob.escape(path.name) + ending for ending in ("", *companions))
    )
