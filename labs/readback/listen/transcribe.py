"""The transcribe stage: one shard of the outputs that an ASR is to hear."""

from collections.abc import Callable
from contextlib import closing

from readback.audio import Audio
from readback.files import digest
from readback.listen.hearing import Recogniser
from readback.plan.identity import confirm
from readback.plan.plan import Plan
from readback.shard import WHOLE, Shard
from readback.store.content import Store
from readback.store.folder import RoundFolder
from readback.store.records import Hearing, Joined, Transcript
from readback.worker.runtime import runtime_of

_SECONDS_TO_START = 10  # of audio: what a call costs however short it is


def transcribe(
    plan: Plan,
    name: str,
    outputs: list[Joined],
    folder: RoundFolder,
    store: Store,
    threads: int,
    shard: Shard = WHOLE,
) -> tuple[list[Transcript], int]:
    """The transcripts, and how many of them took no new work."""
    asr, identity = plan.asrs()[name], plan.asr_identities[name]
    languages = plan.languages_of(asr)
    recogniser = Recogniser(asr, identity.weights, threads)
    key_of = hearing_key(plan, name)
    wanted = [
        (key_of(each.sha256, each.language), each) for each in outputs if each.language in languages
    ]
    ours = shard.take({key: round(output.seconds) + _SECONDS_TO_START for key, output in wanted})
    wanted = [(key, output) for key, output in wanted if key in ours]
    with closing(recogniser):
        hearings, new = store.recall_or_make(
            dict(wanted),
            Hearing,
            lambda output: recogniser.hear(Audio.read(folder.root / output.wav), output.language),
            before_new=lambda: confirm(asr, identity),
            label=shard.label("transcribe", name),
        )
    transcripts = [
        Transcript(**output.key._asdict(), **vars(hearings[key]), asr=name)
        for key, output in wanted
    ]
    return transcripts, len(wanted) - new


def hearing_key(plan: Plan, name: str) -> Callable[[str, str], str]:
    """From an audio file's hash and its language, the store's key of its transcript."""
    common = digest([plan.asr_identities[name].key(), runtime_of(plan.asrs()[name])])
    return lambda sha256, language: digest([common, sha256, language])
