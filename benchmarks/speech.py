"""OscillaTTS and the measures beside their nearest peers, on the development paragraphs.

python benchmarks/speech.py      # needs the dev packages, which `make test` installs
"""

import os
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import mel_cepstral_distance
import soundfile
import soxr
import timing
from material import shipped_texts
from speechmos import dnsmos

from readback.adapter import ASR_RATE, Floats
from readback.config.systems.piper import TEACHER_VOICE, piper_voice
from readback.measure.dnsmos import Dnsmos
from readback.measure.dtw import BANDS, ORDER, Dtw
from readback.models.oscillatts.shape import SAMPLE_RATE
from readback.models.oscillatts.voice import OscillaVoice
from readback.models.piper_voice import SeededPiper
from readback.shipped import HOME
from readback.texts.segment import segment


def main() -> None:
    texts = shipped_texts("development")
    threads = os.cpu_count() or 1
    piper = SeededPiper(piper_voice(TEACHER_VOICE).fetch(), threads)
    ours = OscillaVoice(HOME / "data" / "weights" / "oscillatts.safetensors", threads=threads)
    pieces = [piece for text in texts for piece in segment(text, "en", "punctuation")]
    for name, said in (("pieces", pieces), ("paragraphs", texts)):
        compare(
            f"Piper / oscillatts, {name}",
            lambda text: piper.say(text, 1),
            lambda text: ours.say(text, ours.named(), 1),
            said,
        )

    pairs = [
        (
            soxr.resample(ours.say(text, ours.named(), 1), SAMPLE_RATE, ASR_RATE),
            soxr.resample(piper.say(text, 1), piper.sample_rate, ASR_RATE).clip(-1, 1),
        )
        for text in texts
    ]
    compare("mel-cepstral-distance / dtw", their_mcd, lambda pair: Dtw().measure(*pair), pairs)
    rater = Dnsmos(threads)
    compare(
        "speechmos / dnsmos",
        lambda pair: dnsmos.run(pair[1], ASR_RATE),
        lambda pair: rater.measure(pair[1], pair[1][:0]),
        pairs,
    )


def their_mcd(pair: tuple[Floats, Floats]) -> object:
    """With our frames and order, and its own quick, inexact warping."""
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{number}.wav") for number in range(2)]
        for file, samples in zip(files, pair, strict=True):
            soundfile.write(file, samples, ASR_RATE)
        return mel_cepstral_distance.compare_audio_files(
            *files, hop_len=12.5, M=BANDS, s=0, D=ORDER
        )


def compare(
    name: str, theirs: Callable[..., object], ours: Callable[..., object], inputs: Sequence[object]
) -> None:
    timing.compare(name, lambda n: theirs(inputs[n]), lambda n: ours(inputs[n]), len(inputs))


if __name__ == "__main__":
    main()
