"""The generate stage: one shard of a system's requests."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing

from readback.plan.plan import Plan
from readback.shard import WHOLE, Shard
from readback.speak.asker import Answered, Asker
from readback.speak.batches import Wanted, batches, characters
from readback.speak.calls import calls_after_cap, first_calls
from readback.store.content import Store
from readback.store.records import OutputKey, Request, Take


def generate(
    plan: Plan, name: str, store: Store, threads: int, shard: Shard = WHOLE
) -> list[Request]:
    outputs = [each for each in plan.outputs() if each.entrant.system.name == name]
    size = plan.round.batch_of(plan.round.entrant(name).system)
    asked: dict[OutputKey, list[Answered]] = {output.key: [] for output in outputs}
    # A text's routes run side by side, so that a machine that slows down slows them all alike.
    order = {text.id: position for position, text in enumerate(plan.texts)}
    outputs.sort(key=lambda each: order.get(each.text.id, 0))
    with closing(Asker(plan, name, store, threads, shard.label("generate", name))) as asker:
        first = batches(
            (asker.want(output, call) for output in outputs for call in first_calls(output)), size
        )
        ours = shard.take({key: characters(batch) for key, batch in first.items()})
        wave = [batch for key, batch in first.items() if key in ours]
        while wave:
            answered, wave = asker.answer(wave), []
            for batch in answered:
                for each in batch:
                    asked[each.wanted.output.key].append(each)
                again = (
                    asker.want(each.wanted.output, call)
                    for each in batch
                    if each.answer.takes[-1].stop == "CAP_WITHOUT_EOS"
                    for call in calls_after_cap(each.wanted.output, each.wanted.call)
                )
                wave += batches(again, size).values()
    return [request for each in asked.values() for request in _requests(each, asker.fresh)]


def _requests(answered: list[Answered], fresh: set[str]) -> Iterator[Request]:
    """One output's rows. A whole text that fell back to pieces is the first attempt at piece 0."""
    by_piece: dict[int, list[tuple[Wanted, Take, bool]]] = defaultdict(list)
    for wanted, key, answer in sorted(answered, key=lambda each: each.wanted.call.piece):
        by_piece[wanted.call.piece] += [(wanted, take, key not in fresh) for take in answer.takes]
        fresh.discard(key)
    for piece, attempts in by_piece.items():
        for attempt, (wanted, take, is_reused) in enumerate(attempts):
            yield Request(
                **wanted.output.key._asdict(),
                **vars(take),
                piece=piece,
                attempt=attempt,
                cause=wanted.call.cause,
                used=attempt == len(attempts) - 1,
                reused=is_reused,
            )
