"""The generate stage: every request of one system."""

import pkgutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from readback.adapter import Prompt
from readback.files import digest
from readback.plan.frozen import PlannedOutput
from readback.plan.identity import confirm
from readback.plan.plan import Plan
from readback.progress import track
from readback.speak.caller import Caller
from readback.speak.request import Terms, has_failed, record
from readback.store.content import Store
from readback.store.records import Answer, OutputKey, Request
from readback.strategy import Strategy
from readback.texts.segment import segment
from readback.worker.runtime import runtime_of


class _Wanted(NamedTuple):
    output: OutputKey
    piece: int
    prompt: Prompt
    key: str


def generate(plan: Plan, name: str, store: Store, threads: int) -> list[Request]:
    system, identity = plan.round.entrant(name).system, plan.system_identities[name]
    caller: Caller[Any] = pkgutil.resolve_name(system.caller)(system, identity.weights, threads)
    runtime = runtime_of(system)
    terms = Terms(
        natural_stop=system.natural_stop,
        eos=plan.end_tokens[name],
        samples=system.samples,
        timing=caller.timing(plan.round.timing),
        hardware=caller.measured_on(runtime.hardware),
        libraries=runtime.libraries,
    )
    wanted = list(_wanted(plan, name, terms))
    distinct = {each.key: each for each in wanted}
    answers = {key: answer for key in distinct if (answer := store.recall(key, Answer))}
    # A text's routes run side by side, so that a machine that slows down slows them all alike.
    order = {text.id: position for position, text in enumerate(plan.texts)}
    new = sorted(
        (each for key, each in distinct.items() if key not in answers),
        key=lambda each: order[each.output.text_id],
    )
    if new:
        confirm(system, identity)

    def ask(each: _Wanted) -> Answer:
        attempts = caller.attempts(each.prompt, each.output.text_id)
        answer = Answer(takes=[record(attempt, each.prompt, terms, store) for attempt in attempts])
        if system.reuse != "never" and not has_failed(answer.takes[-1]):
            store.remember(each.key, answer)
        return answer

    with closing(caller), ThreadPoolExecutor(system.requests_at_once) as pool:
        # One at a time stays on this thread, where an error or Ctrl-C stops it at once.
        replies = pool.map(ask, new) if system.requests_at_once > 1 else map(ask, new)
        for each, answer in zip(track(new, f"generate {name}"), replies, strict=True):
            answers[each.key] = answer
    return list(_requests(wanted, answers, {each.key for each in new}))


def _wanted(plan: Plan, name: str, terms: Terms) -> Iterator[_Wanted]:
    system = plan.round.entrant(name).system
    # Work under the run's own name can resume this run, and neither serves nor comes from another.
    run = plan.run if plan.earlier or system.reuse == "to resume" else None
    common = digest([plan.system_identities[name].key(), terms, run])
    for output in (each for each in plan.outputs() if each.entrant.system.name == name):
        for piece, words in enumerate(pieces_of(output)):
            prompt = _prompt(output, words, plan.strategy_of(output.key))
            voice = prompt.reference_audio and plan.references[prompt.reference_audio]
            # Recordings of equal texts are still different recordings.
            own_id = output.text.id if system.reuse == "never" else None
            key = digest([common, asdict(prompt) | {"reference_audio": voice}, own_id])
            yield _Wanted(output.key, piece, prompt, key)


def _prompt(output: PlannedOutput, words: str, strategy: Strategy | None) -> Prompt:
    text, system = output.text, output.entrant.system
    seed = request_seed(output.seed, words) if system.samples else 0
    prompt = Prompt(words, text.language, output.cap, seed, strategy=strategy)
    if not (system.takes_references and text.reference_audio):
        return prompt
    return replace(
        prompt, reference_audio=str(text.reference_audio), reference_text=text.reference_text
    )


def _requests(
    wanted: list[_Wanted], answers: dict[str, Answer], fresh: set[str]
) -> Iterator[Request]:
    for output, piece, _, key in wanted:
        takes = answers[key].takes
        for attempt, take in enumerate(takes):
            yield Request(
                **output._asdict(),
                **vars(take),
                piece=piece,
                attempt=attempt,
                used=attempt == len(takes) - 1,
                reused=key not in fresh,
            )
        fresh.discard(key)


def pieces_of(output: PlannedOutput) -> list[str]:
    text, route = output.text, output.route
    if not route.rule:
        return [text.text]
    return segment(text.text, text.language, route.rule, route.limit.get(text.language))


def request_seed(seed: int, text: str) -> int:
    """Each text draws its own random stream, and the same one under every route and cap."""
    return int(digest([seed, text])[:8], 16)  # 32 bits, which every library takes
