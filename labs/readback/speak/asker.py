"""Answers to requests: from the store, and else from the system."""

import pkgutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from readback.adapter import Prompt
from readback.files import digest
from readback.plan.frozen import PlannedOutput
from readback.plan.identity import confirm
from readback.plan.plan import Plan
from readback.progress import say, track
from readback.speak.batches import Batch, Wanted, halves
from readback.speak.caller import Attempt, BatchError, Caller
from readback.speak.calls import Call
from readback.speak.request import Terms, has_failed, record
from readback.store.content import Store
from readback.store.records import Answer
from readback.worker.runtime import runtime_of


class Answered(NamedTuple):
    wanted: Wanted
    key: str  # in the store
    answer: Answer


class Asker:
    def __init__(self, plan: Plan, name: str, store: Store, threads: int, label: str) -> None:
        self._plan, self._store, self._label = plan, store, label
        self._system = system = plan.round.entrant(name).system
        self._identity = identity = plan.system_identities[name]
        self._caller: Caller[Any] = pkgutil.resolve_name(system.caller)(
            system, identity.weights, threads
        )
        self._largest_batch = plan.round.batch_of(system)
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
        self._answers: dict[str, Answer] = {}
        self.fresh: set[str] = set()

    def want(self, output: PlannedOutput, call: Call) -> Wanted:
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
        return Wanted(output, call, prompt, key)

    def answer(self, wave: list[Batch]) -> list[list[Answered]]:
        """For each batch, an answer to everything that is wanted of it."""
        new = {tuple(batch): batch for batch in wave if not self._recall(batch)}
        if new:
            confirm(self._system, self._identity)
        at_once = self._system.requests_at_once
        with ThreadPoolExecutor(at_once) as pool:
            # One at a time stays on this thread, where an error or Ctrl-C stops it at once.
            replies = (pool.map if at_once > 1 else map)(self._ask, new.values())
            parts = dict(zip(track(list(new), self._label), replies, strict=True))
        return [
            [
                Answered(wanted, stored, self._answers[stored])
                for part in parts.get(tuple(batch), [batch])
                for key, stored in self._store_keys(part).items()
                for wanted in batch[key]
            ]
            for batch in wave
        ]

    def close(self) -> None:
        self._caller.close()

    def _store_keys(self, batch: Batch) -> dict[str, str]:
        """A batch's other members change how sums are rounded, and so can change a token."""
        if not self._largest_batch:
            return {key: key for key in batch}
        members = digest(list(batch))
        return {key: digest([key, members]) for key in batch}

    def _recall(self, batch: Batch) -> bool:
        kept = {}
        for key in self._store_keys(batch).values():
            if not (answer := self._answers.get(key) or self._store.recall(key, Answer)):
                return False
            kept[key] = answer
        self._answers |= kept
        return True

    def _ask(self, batch: Batch) -> list[Batch]:
        """The parts that it was made in: halves, where memory ran out or one request failed."""
        wanted = [alike[0] for alike in batch.values()]
        if not self._largest_batch:
            (one,) = wanted
            return self._keep(batch, [self._caller.attempts(one.prompt, one.output.text.id)])
        if len(batch) <= self._largest_batch:
            try:
                attempts = self._caller.together([each.prompt for each in wanted])
                return self._keep(batch, [[each] for each in attempts])
            except BatchError as error:
                say(f"{self._label}: a batch of {len(batch)} is halved, after {error}")
                if error.is_out_of_memory:
                    self._largest_batch = (len(batch) + 1) // 2
        return [
            part
            for half in halves(batch)
            for part in ([half] if self._recall(half) else self._ask(half))
        ]

    def _keep(self, batch: Batch, replies: list[list[Attempt]]) -> list[Batch]:
        for (key, stored), attempts in zip(self._store_keys(batch).items(), replies, strict=True):
            prompt = batch[key][0].prompt
            takes = [record(attempt, prompt, self._terms, self._store) for attempt in attempts]
            self._answers[stored] = Answer(takes=takes)
            self.fresh.add(stored)
            if self._system.reuse != "never" and not has_failed(takes[-1]):
                self._store.remember(stored, self._answers[stored])
        return [batch]
