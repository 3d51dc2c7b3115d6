"""The transcribe stage: every output that one ASR is to hear."""

from functools import cache

from readback.audio import Audio
from readback.files import digest
from readback.listen.hearing import Listener, hear
from readback.machine import hardware
from readback.plan.identity import load_planned
from readback.plan.plan import Plan
from readback.progress import track
from readback.store.content import Store
from readback.store.records import Hearing, Joined, Transcript


def transcribe(
    plan: Plan, name: str, outputs: list[Joined], store: Store, threads: int
) -> tuple[list[Transcript], int]:
    """The transcripts, and how many of them the store already had."""
    asr, identity = plan.asrs()[name], plan.asr_identities[name]
    model, machine, languages = identity.key(), hardware(asr.device), plan.languages_of(asr)

    @cache  # and lazy: a round that the store can answer loads no model
    def listener() -> Listener:
        return load_planned(asr, identity, threads)

    transcripts, reused = [], 0
    for output in track(
        [each for each in outputs if each.language in languages], f"transcribe {name}"
    ):
        key = digest([model, machine, output.sha256, output.language])
        if hearing := store.recall(key, Hearing):
            reused += 1
        else:
            hearing = hear(
                Audio.read(store.wav(output.sha256)), output.language, listener(), machine
            )
            store.remember(key, hearing)
        transcripts.append(Transcript(**output.key._asdict(), **vars(hearing), asr=name))
    return transcripts, reused
