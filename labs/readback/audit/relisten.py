"""Transcribing outputs again, which alone can expose a forged transcript."""

import os
import random
from collections.abc import Iterator

from readback.audio import Audio
from readback.audit.rows import place
from readback.errors import InputError
from readback.listen.hearing import hear
from readback.machine import hardware
from readback.plan.identity import fetch, load, weights_digest
from readback.plan.plan import Plan
from readback.progress import track
from readback.store.folder import RoundFolder
from readback.store.tables import Tables


def relisten(plan: Plan, tables: Tables, folder: RoundFolder, count: int) -> Iterator[str]:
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
        files = fetch(asr)
        if weights_digest(asr) != plan.asr_identities[name].weights:
            raise InputError(f"{name}: {asr.model} no longer has the weights that this round used")
        machine, listener = hardware(asr.device), load(asr, files, os.cpu_count() or 1)
        for stored in track(transcripts, f"relisten {name}"):
            output = chosen[stored.key]
            again = hear(Audio.read(folder.root / output.wav), output.language, listener, machine)
            if again.text != stored.text:
                elsewhere = f" (first heard on {stored.hardware}, which may round differently)"
                yield (
                    f"{place(stored)}: says {stored.text!r}, but the audio gives {again.text!r}"
                    + (elsewhere if stored.hardware != machine else "")
                )
