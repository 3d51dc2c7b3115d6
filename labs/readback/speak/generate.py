"""The generate stage: every request of one system."""

import pkgutil
from collections import Counter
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
from readback.speak.calls import Call, calls_after_cap, first_calls
from readback.speak.request import Terms, has_failed, record
from readback.store.content import Store
from readback.store.records import Answer, OutputKey, Request
from readback.worker.runtime import runtime_of


class _Wanted(NamedTuple):
    output: PlannedOutput
    call: Call
    prompt: Prompt
    key: str


def generate(plan: Plan, name: str, store: Store, threads: int) -> list[Request]:
    outputs = [each for each in plan.outputs() if each.entrant.system.name == name]
    asked: dict[OutputKey, list[_Wanted]] = {output.key: [] for output in outputs}
    with closing(_Asker(plan, name, store, threads)) as asker:
        wave = [asker.want(output, call) for output in outputs for call in first_calls(output)]
        while wave:
            asker.answer(wave)
            for each in wave:
                asked[each.output.key].append(each)
            wave = [
                asker.want(each.output, call)
                for each in wave
                if asker.answers[each.key].takes[-1].stop == "CAP_WITHOUT_EOS"
                for call in calls_after_cap(each.output, each.call)
            ]
    return [
        request
        for wanted in asked.values()
        for request in _requests(wanted, asker.answers, asker.fresh)
    ]


class _Asker:
    """Answers from the store, and else from the system."""

    def __init__(self, plan: Plan, name: str, store: Store, threads: int) -> None:
        self._plan, self._store = plan, store
        self._system = system = plan.round.entrant(name).system
        self._identity = identity = plan.system_identities[name]
        self._caller: Caller[Any] = pkgutil.resolve_name(system.caller)(
            system, identity.weights, threads
        )
        runtime = runtime_of(system)
        self._terms = Terms(
            natural_stop=system.natural_stop,
            eos=plan.end_tokens[name],
            samples=system.samples,
            timing=self._caller.timing(plan.round.timing),
            hardware=self._caller.measured_on(runtime.hardware),
            libraries=runtime.libraries,
        )
        # Work under a run's own name can resume it, and neither serves nor comes from another.
        run = plan.run if plan.earlier or system.reuse == "to resume" else None
        self._common = digest([identity.key(), self._terms, run])
        self.answers: dict[str, Answer] = {}
        self.fresh: set[str] = set()

    def want(self, output: PlannedOutput, call: Call) -> _Wanted:
        text, system = output.text, self._system
        prompt = Prompt(
            call.text,
            text.language,
            call.cap,
            call.seed(output.seed) if system.samples or call.retry else 0,
            strategy=self._plan.strategy_of(output.key),
            must_sample=bool(call.retry),
        )
        if system.takes_references and text.reference_audio:
            audio = str(text.reference_audio)
            prompt = replace(prompt, reference_audio=audio, reference_text=text.reference_text)
        voice = prompt.reference_audio and self._plan.references[prompt.reference_audio]
        # Recordings of equal texts are still different recordings.
        own_id = text.id if system.reuse == "never" else None
        key = digest([self._common, asdict(prompt) | {"reference_audio": voice}, own_id])
        return _Wanted(output, call, prompt, key)

    def answer(self, wanted: list[_Wanted]) -> None:
        distinct = {each.key: each for each in wanted if each.key not in self.answers}
        self.answers |= {key: kept for key in distinct if (kept := self._store.recall(key, Answer))}
        # A text's routes run side by side, so that a machine that slows down slows them all alike.
        order = {text.id: position for position, text in enumerate(self._plan.texts)}
        new = sorted(
            (each for key, each in distinct.items() if key not in self.answers),
            key=lambda each: order.get(each.output.text.id, 0),
        )
        if new:
            confirm(self._system, self._identity)
        at_once, label = self._system.requests_at_once, f"generate {self._system.name}"
        with ThreadPoolExecutor(at_once) as pool:
            # One at a time stays on this thread, where an error or Ctrl-C stops it at once.
            replies = pool.map(self._ask, new) if at_once > 1 else map(self._ask, new)
            for each, answer in zip(track(new, label), replies, strict=True):
                self.answers[each.key] = answer
                self.fresh.add(each.key)

    def close(self) -> None:
        self._caller.close()

    def _ask(self, each: _Wanted) -> Answer:
        attempts = self._caller.attempts(each.prompt, each.output.text.id)
        takes = [record(attempt, each.prompt, self._terms, self._store) for attempt in attempts]
        answer = Answer(takes=takes)
        if self._system.reuse != "never" and not has_failed(takes[-1]):
            self._store.remember(each.key, answer)
        return answer


def _requests(
    wanted: list[_Wanted], answers: dict[str, Answer], fresh: set[str]
) -> Iterator[Request]:
    """One output's rows. A whole text that fell back to pieces is the first attempt at piece 0."""
    attempts = Counter(each.call.piece for each in wanted for _ in answers[each.key].takes)
    made: Counter[int] = Counter()
    for output, call, _, key in sorted(wanted, key=lambda each: each.call.piece):
        for take in answers[key].takes:
            yield Request(
                **output.key._asdict(),
                **vars(take),
                piece=call.piece,
                attempt=made[call.piece],
                cause=call.cause,
                used=made[call.piece] == attempts[call.piece] - 1,
                reused=key not in fresh,
            )
            made[call.piece] += 1
        fresh.discard(key)
