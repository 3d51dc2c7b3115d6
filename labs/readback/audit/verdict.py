"""What an audit concludes, and how it says so."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Verdict:
    folder: Path
    digest: str | None
    findings: list[str]  # each names a file or a row; none means sound
    by_hash_only: Sequence[str] = ()  # besides transcripts and timings
    relistened: int = 0

    def __str__(self) -> str:
        if self.findings:
            count = f"{len(self.findings)} finding{'s' * (len(self.findings) > 1)}"
            last = [f"{self.folder}: NOT SOUND, {count}", f"Digest: {self.digest or 'none'}"]
            return "\n".join([*map(_printable, self.findings), *last])
        heard = f" ({self.relistened} outputs were heard again)" if self.relistened else ""
        return (
            f"{self.folder}: sound\nDigest: {self.digest}\n"
            f"Checked by hash only: transcripts{heard}, timings, {', '.join(self.by_hash_only)}"
        )


def _printable(finding: str) -> str:
    """A stranger's file name could else clear the terminal, and write a verdict of its own."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in finding)
