"""How far the codec's waveform is from the teacher's, which has the same frames and noise."""

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from readback.adapter import Floats
from readback.analysis import run_analysis
from readback.audio import Audio
from readback.store.folder import RoundFolder

_WINDOW, _HOP = 1024, 256
_FLOOR = 1e-3  # of magnitude, so that differences between silences do not count


def distance_from_teacher(folder: RoundFolder) -> pd.DataFrame:
    """Log-spectral distance: the RMS difference in dB within a frame, averaged over frames."""
    outputs = pd.read_parquet(folder.table("outputs"))
    rows = []
    for text_id, wavs in outputs.pivot(index="text_id", columns="system", values="wav").iterrows():
        teacher, codec = (
            _decibels(Audio.read(folder.root / wavs[name])) for name in ("teacher", "codec")
        )
        distance = np.sqrt(((teacher - codec) ** 2).mean(axis=1)).mean()
        rows.append(
            {
                "text_id": text_id,
                "frames": len(codec),
                "log_spectral_distance_db": round(float(distance), 2),
            }
        )
    return pd.DataFrame(rows)


def _decibels(audio: Audio) -> Floats:
    frames = sliding_window_view(audio.floats(audio.rate), _WINDOW)[::_HOP]
    return 20 * np.log10(np.maximum(np.abs(np.fft.rfft(frames * np.hanning(_WINDOW))), _FLOOR))


if __name__ == "__main__":
    run_analysis(distance_from_teacher)
