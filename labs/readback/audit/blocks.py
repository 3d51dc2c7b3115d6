"""A request's block log against its strategy: every cut is derived again."""

from collections.abc import Iterator

from readback.adapter import END_FRAME, SPOKEN_FRAME
from readback.speak.request import has_failed
from readback.store.records import Request
from readback.strategy import Strategy


def block_faults(request: Request, strategy: Strategy | None) -> Iterator[str]:
    if not strategy or has_failed(request):
        if request.blocks:
            yield "it has a block log, but solved no blocks"
        return
    kept: list[int] = []
    left, ended = request.cap or 0, False
    for number, block in enumerate(request.blocks or ()):
        if ended or not left:
            yield f"block {number} comes after the request had stopped"
            return
        if len(block.confidences) != strategy.size or (block.end or 0) >= strategy.size:
            yield f"block {number} is not of {strategy.size} frames"
            return
        spoken = block.spoken()
        trusted = strategy.trusts(spoken, kept, request.request_seed or 0)
        keeps = min(trusted, len(spoken), left)
        follows = (keeps, strategy.size - keeps, keeps < min(len(spoken), left))
        if (logged := (block.kept, block.discarded, block.cut)) != follows:
            yield f"block {number} has (kept, discarded, cut) {logged}, and not {follows}"
            return
        kept.append(keeps)
        left, ended = left - keeps, block.end is not None and block.end < keeps
    if request.tokens != [SPOKEN_FRAME] * (sum(kept) - ended) + [END_FRAME] * ended:
        yield "its tokens are not the frames that its blocks kept"
