"""The transcribe stage: every output that one ASR is to hear."""

from contextlib import closing

from readback.audio import Audio
from readback.files import digest
from readback.listen.hearing import Recogniser
from readback.plan.identity import confirm
from readback.plan.plan import Plan
from readback.progress import track
from readback.store.content import Store
from readback.store.records import Hearing, Joined, Transcript


def transcribe(
    plan: Plan, name: str, outputs: list[Joined], store: Store, threads: int
) -> tuple[list[Transcript], int]:
    """The transcripts, and how many of them took no new work."""
    asr, identity = plan.asrs()[name], plan.asr_identities[name]
    languages = plan.languages_of(asr)
    recogniser = Recogniser(asr, identity.weights, threads)
    common = digest([identity.key(), recogniser.runtime])
    wanted = [
        (digest([common, each.sha256, each.language]), each)
        for each in outputs
        if each.language in languages
    ]
    distinct = dict(wanted)
    hearings = {key: hearing for key in distinct if (hearing := store.recall(key, Hearing))}
    new = [(key, output) for key, output in distinct.items() if key not in hearings]
    if new:
        confirm(asr, identity)
    with closing(recogniser):
        for key, output in track(new, f"transcribe {name}"):
            hearings[key] = recogniser.hear(Audio.read(store.wav(output.sha256)), output.language)
            store.remember(key, hearings[key])
    transcripts = [
        Transcript(**output.key._asdict(), **vars(hearings[key]), asr=name)
        for key, output in wanted
    ]
    return transcripts, len(wanted) - len(new)
