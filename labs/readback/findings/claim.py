"""What one ASR's transcript suggests, before the others are asked."""

from typing import NamedTuple

from readback.findings.witness import Witness
from readback.store.records import FindingKind, Span

WEAKEST = 0.5  # of the claims that are kept


class Claim(NamedTuple):
    witness: Witness
    kind: FindingKind
    expected: range
    heard: range
    strength: float  # 1 at its threshold. A weaker claim can only bear another out
    seconds: Span | None = None  # where they are not those of what was heard
    explains: range | None = None  # tokens around it, whose alignment it has upset

    @property
    def is_strong(self) -> bool:
        return self.strength >= 1
