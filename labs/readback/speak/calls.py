"""The calls that a route makes for one output: at first, and after one of them hits its cap."""

from typing import NamedTuple

from readback.config.round import Cutting
from readback.files import digest
from readback.plan.frozen import PlannedOutput
from readback.store.records import Cause
from readback.texts.segment import segment
from readback.texts.text import Text


class Call(NamedTuple):
    piece: int
    text: str
    cap: int | None
    cause: Cause = "plan"
    retry: int = 0

    def seed(self, of_round: int) -> int:
        """Each text draws its own random stream, and the same one under every route and cap."""
        drawn_from = [of_round, self.text, self.retry] if self.retry else [of_round, self.text]
        return int(digest(drawn_from)[:8], 16)  # 32 bits, which every library takes


def first_calls(output: PlannedOutput) -> list[Call]:
    pieces = _pieces(output.text, output.route)
    return [Call(piece, words, output.cap) for piece, words in enumerate(pieces)]


def calls_after_cap(output: PlannedOutput, capped: Call) -> list[Call]:
    """They take its place. With none, the capped request is the one that is used."""
    route = output.route
    if route.fallback and capped.cause == "plan":
        pieces = enumerate(_pieces(output.text, route.fallback))
        return [Call(piece, words, output.fallback_cap, "fallback") for piece, words in pieces]
    if capped.retry < route.retries:
        return [capped._replace(cause="retry", retry=capped.retry + 1)]
    return []


def _pieces(text: Text, cutting: Cutting) -> list[str]:
    if not cutting.rule:
        return [text.text]
    lengths = (cutting.limit.get(text.language), cutting.shortest.get(text.language))
    return segment(text.text, text.language, cutting.rule, *lengths)
