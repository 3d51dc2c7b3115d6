"""Where things lie in a round's folder."""

import os
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class RoundFolder:
    root: Path

    @property
    def manifest(self) -> Path:
        return self.root / "manifest.json"

    @property
    def plan(self) -> Path:
        return self.root / "plan.json"

    @property
    def report(self) -> Path:
        return self.root / "report.html"

    @property
    def notebook(self) -> Path:
        return self.root / "notebook.ipynb"

    @property
    def audio(self) -> Path:
        return self.root / "audio"

    @property
    def code(self) -> Path:
        return self.root / "code"

    @property
    def analysis(self) -> Path:
        return self.root / "analysis"

    @property
    def earlier(self) -> "RoundFolder":
        """The manifest and outputs table of the round that this one reproduces."""
        return RoundFolder(self.root / "earlier")

    def table(self, name: str, suffix: str = ".parquet") -> Path:
        return self.root / "tables" / f"{name}{suffix}"

    def name_of(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def irregular(self) -> list[str]:
        """Links, pipes and devices, through which reading could leave the folder or never end."""
        present = self.contents() | {self.manifest.name: self.manifest}
        return [
            name
            for name, path in present.items()
            if path.is_symlink() or (path.exists() and not path.is_file())
        ]

    def contents(self) -> dict[str, Path]:
        """Every entry but plain folders and the manifest. Links are listed, never followed."""
        paths = [
            Path(parent, name)
            for parent, folders, files in os.walk(self.root)
            for name in (*files, *(each for each in folders if Path(parent, each).is_symlink()))
        ]
        return {self.name_of(path): path for path in sorted(paths) if path != self.manifest}
