"""Each attempt against the one before it: only a cap or an error leads to another."""

from collections.abc import Iterator

from readback.plan.frozen import PlannedOutput
from readback.speak.calls import Call, calls_after_cap
from readback.speak.request import has_failed
from readback.store.records import Cause, Request


def attempt_faults(
    planned: PlannedOutput, requests: list[Request]
) -> Iterator[tuple[Request, str]]:
    """The requests are numbered in turn. How a text is cut is taken as they state it."""
    in_turn = sorted(requests, key=lambda request: (request.piece, request.attempt))
    has_fallen_back = any(request.cause == "fallback" for request in requests if not request.piece)
    retry = 0
    due: Cause | None = None
    for request, after in zip(in_turn, [*in_turn[1:], None], strict=True):
        if not request.attempt:
            retry, due = 0, "fallback" if request.piece and has_fallen_back else "plan"
        if request.cause != due:
            yield request, f"its cause is {request.cause}, where the route calls for {due}"
        call = Call(request.piece, request.text, request.cap, request.cause, retry)
        if request.request_seed not in (None, call.seed(planned.seed)):
            yield request, "its seed is not the one that follows from the round's"
        is_last = not after or after.piece != request.piece
        if request.used != is_last:
            yield request, "only a piece's last attempt is used"
        if request.stop == "CAP_WITHOUT_EOS" and (calls := calls_after_cap(planned, call)):
            retry, due = calls[0].retry, calls[0].cause
            if is_last:
                yield request, f"it hit its cap, but has no {due}"
        elif not has_failed(request):
            due = None
