"""One timed call to a system."""

import time
from typing import NamedTuple

import numpy as np

from readback.audio import Audio
from readback.config.systems import SystemSettings
from readback.machine import peak_memory_mb
from readback.speak.speaker import Speaker, Speech
from readback.speak.stops import stop_of
from readback.store.content import Store
from readback.store.records import Take
from readback.texts.language import Language

ERROR = "error: "  # opens the fault of a call that raised, which may pass and so is never kept


class Call(NamedTuple):
    text: str
    language: Language
    cap: int | None
    eos: int | None
    seed: int | None  # None for a system that does not sample
    timing: str
    hardware: str


def perform(call: Call, system: SystemSettings, speaker: Speaker, store: Store) -> Take:
    started = time.perf_counter()
    try:
        speech = speaker.speak(call.text, call.cap, call.seed or 0)
    except Exception as error:  # it costs this request, and not the round
        speech = Speech(np.zeros(0, np.float32), fault=f"{ERROR}{type(error).__name__}: {error}")
    seconds = time.perf_counter() - started

    finite = np.isfinite(speech.samples)
    fault = speech.fault or (None if finite.all() else "non-finite audio")
    samples = np.where(finite, speech.samples, 0)
    sound = store.put(Audio.from_floats(samples, speaker.sample_rate))
    tokens = speech.tokens
    if tokens and call.eos is not None and call.eos in tokens:
        tokens = tokens[: tokens.index(call.eos) + 1]  # anything after EOS is padding
    stop, reason = stop_of(
        natural=system.natural_stop,
        tokens=tokens,
        eos=call.eos,
        cap=call.cap,
        samples=sound.samples,
        fault=fault,
    )
    return Take(
        **vars(sound),
        text=call.text,
        stop=stop,
        reason=reason,
        fault=fault,
        steps=None if tokens is None else len(tokens),
        cap=call.cap,
        tokens=tokens,
        request_seed=call.seed,
        peak=float(np.abs(samples).max(initial=0)),
        clipped=int((np.abs(samples) > 1).sum()),
        generate_seconds=seconds,
        timing=call.timing,
        hardware=call.hardware,
        peak_memory_mb=peak_memory_mb(system.device),
    )


def has_raised(take: Take) -> bool:
    return (take.fault or "").startswith(ERROR)
