"""Transcribing outputs again, which alone can expose a forged transcript."""

import os
import random
from collections.abc import Collection, Iterator
from contextlib import closing

import numpy as np

from readback.audio import Audio
from readback.audit.rows import place
from readback.config.asrs import AsrSettings
from readback.config.load import named_asrs
from readback.errors import InputError
from readback.listen.hearing import Recogniser
from readback.plan.identity import weights_digest
from readback.plan.plan import Plan
from readback.progress import track
from readback.store.folder import RoundFolder
from readback.store.records import Hearing, Transcript
from readback.store.tables import Tables

_TIMED_WITHIN_SECONDS = 0.25


def relisten(
    plan: Plan, tables: Tables, folder: RoundFolder, count: int, trusted: Collection[str]
) -> Iterator[str]:
    for asr in plan.asrs().values():
        _refuse_unless_known(asr, trusted)
    # Unseeded, so that a forger cannot know which outputs will be heard.
    chosen = {
        output.key: output
        for output in random.sample(tables.outputs, min(count, len(tables.outputs)))
    }
    for name, asr in plan.asrs().items():
        transcripts = [
            each for each in tables.transcripts if each.asr == name and each.key in chosen
        ]
        if not transcripts:
            continue
        asr.fetch()
        if (weights := weights_digest(asr)) != plan.asr_identities[name].weights:
            raise InputError(f"{name}: {asr.model} no longer has the weights that this round used")
        # The plan is someone else's data, so the interpreter that it names is never run.
        ours = asr.model_copy(update={"python": None})
        with closing(Recogniser(ours, weights, os.cpu_count() or 1)) as recogniser:
            for stored in track(transcripts, f"relisten {name}"):
                output = chosen[stored.key]
                again = recogniser.hear(Audio.read(folder.root / output.wav), output.language)
                if again.text != stored.text:
                    fault = f"says {stored.text!r}, but the audio gives {again.text!r}"
                    yield _finding(stored, again, fault)
                elif not _are_timed_alike(stored, again):
                    yield _finding(stored, again, "its words are not at their times")


def _refuse_unless_known(asr: AsrSettings, trusted: Collection[str]) -> None:
    """Loading a model that a stranger chose could run their code, or just repeat their forgery."""
    known = [(each.kind, each.model, each.revision) for each in named_asrs()]
    if (asr.kind, asr.model, asr.revision) not in known and asr.model not in trusted:
        revision = f" at {asr.revision!r}" if asr.revision else ""
        raise InputError(
            f"{asr.name} is {asr.model!r}{revision}, which is not one of Readback's ASRs; "
            "if you trust that model, name it after `--trust`"
        )


def _are_timed_alike(stored: Hearing, again: Hearing) -> bool:
    return len(stored.word_spans) == len(again.word_spans) and np.allclose(
        stored.word_spans, again.word_spans, atol=_TIMED_WITHIN_SECONDS
    )


def _finding(stored: Transcript, again: Hearing, fault: str) -> str:
    finding = f"{place(stored)}: {fault}"
    if (stored.hardware, stored.libraries) == (again.hardware, again.libraries):
        return finding
    first = f"{stored.hardware} with {stored.libraries}"
    return f"{finding} (first heard on {first}, which may round differently)"
