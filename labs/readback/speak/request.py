"""One call to a system, as it is recorded."""

from typing import NamedTuple

import numpy as np

from readback.adapter import Prompt
from readback.audio import Audio
from readback.speak.caller import ERROR, Attempt
from readback.speak.stops import stop_of
from readback.store.content import Store
from readback.store.records import BlockLog, Stop, Take


class Terms(NamedTuple):
    """What holds for all of a system's requests."""

    natural_stop: Stop
    eos: int | None
    samples: bool
    timing: str
    hardware: str
    libraries: str


def record(attempt: Attempt, prompt: Prompt, terms: Terms, store: Store) -> Take:
    speech, cap = attempt.speech, prompt.cap or attempt.cap
    tokens, fault = speech.tokens, speech.fault
    if tokens and terms.eos is not None and terms.eos in tokens:
        tokens = tokens[: tokens.index(terms.eos) + 1]  # anything after EOS is padding
    if tokens and cap and len(tokens) > cap:
        fault = fault or "went on past its cap"
    if not np.isfinite(samples := speech.samples).all():
        fault = fault or "non-finite audio"
        samples = np.nan_to_num(samples, posinf=0, neginf=0)
    sound = store.put(Audio.from_floats(samples, speech.sample_rate))
    stop, reason = stop_of(
        natural=terms.natural_stop,
        tokens=tokens,
        eos=terms.eos,
        cap=cap,
        samples=sound.samples,
        fault=fault,
    )
    return Take(
        **vars(sound),
        text=prompt.text,
        stop=stop,
        reason=reason,
        fault=fault,
        steps=None if tokens is None else len(tokens),
        cap=cap,
        tokens=tokens,
        blocks=[BlockLog(**block) for block in speech.blocks] if speech.blocks else None,
        request_seed=prompt.seed if terms.samples or prompt.must_sample else None,
        peak=float(max(samples.max(initial=0), -samples.min(initial=0))),
        clipped=int(np.count_nonzero(samples > 1) + np.count_nonzero(samples < -1)),
        generate_seconds=attempt.seconds,
        batch_size=attempt.batch_size,
        batch_seconds=attempt.batch_seconds,
        timing=terms.timing,
        hardware=terms.hardware,
        libraries=terms.libraries,
        peak_memory_mb=attempt.peak_memory_mb,
    )


def has_failed(take: Take) -> bool:
    return (take.fault or "").startswith(ERROR)
