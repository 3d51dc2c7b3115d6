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
        if not Path(self.location).is_absolute() and not self._is_cached_whole():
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
        if not (folder := self._folder()):
            return []
        return sorted({path for pattern in self.patterns for path in folder.glob(pattern)})

    def _folder(self) -> Path | None:
        if Path(self.location).is_absolute():
            return Path(self.location)
        try:
            return self._snapshot(local_files_only=True)
        except (FileNotFoundError, ValueError):  # not here yet, or no name that the hub could have
            return None

    def _is_cached_whole(self) -> bool:
        """With no list of the files, the few that another tool fetched would pass for all."""
        from huggingface_hub import get_cached_repo_tree
        from huggingface_hub.errors import CachedRepoTreeNotFoundError

        try:
            return bool(
                self._folder() and get_cached_repo_tree(self.location, revision=self.revision)
            )
        except CachedRepoTreeNotFoundError:
            return False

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

        options |= {"revision": self.revision, "allow_patterns": list(self.patterns)}
        return Path(snapshot_download(self.location, **options))


def local_file(path: Path, *companions: str) -> Source:
    """A file, and those beside it whose names add one of these endings."""
    patterns = (glob.escape(path.name) + ending for ending in ("", *companions))
    return Source(str(path.parent), tuple(patterns))
