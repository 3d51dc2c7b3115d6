"""The energy of each output after its first ten seconds, by when a sentence should be over."""

import numpy as np
import pandas as pd

from readback.analysis import run_analysis
from readback.audio import Audio
from readback.store.folder import RoundFolder

_AFTER_SECONDS = 10


def tail_energy(folder: RoundFolder) -> pd.DataFrame:
    outputs = pd.read_parquet(folder.table("outputs"))
    levels = pd.DataFrame([_levels(Audio.read(folder.root / wav)) for wav in outputs["wav"]])
    return outputs[["text_id", "system", "route", "seed", "stop", "tail_seconds"]].join(levels)


def _levels(audio: Audio) -> dict[str, float]:
    samples = audio.floats(audio.rate)
    tail = samples[_AFTER_SECONDS * audio.rate :]
    return {
        "audio_seconds": len(samples) / audio.rate,
        "rms_after_10_s": float(np.sqrt(np.mean(tail**2))) if len(tail) else np.nan,
        "peak_after_10_s": float(np.abs(tail).max()) if len(tail) else np.nan,
    }


if __name__ == "__main__":
    run_analysis(tail_energy)
