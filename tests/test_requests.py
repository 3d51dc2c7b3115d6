"""Stops and samples, with scripted speech for the endings that real models seldom give."""

import numpy as np
import pytest

from readback.adapter import Prompt, Speech
from readback.audio import Audio, concatenate
from readback.speak.caller import Attempt
from readback.speak.request import Terms, record
from readback.store.content import Store

EOS, RATE = 2150, 24_000
TONE = np.sin(np.arange(RATE, dtype=np.float32) / 9) / 2


@pytest.fixture
def take(tmp_path):
    terms = Terms("EOS", EOS, True, "latency", "cpu", "")
    return lambda speech: record(
        Attempt(speech, 1.0), Prompt("Hello.", "en", 192), terms, Store(tmp_path)
    )


@pytest.mark.parametrize(
    ("speech", "expected"),
    [
        (Speech(TONE, RATE, [7] * 191 + [EOS]), ("EOS", None, 192)),
        (Speech(TONE, RATE, [7] * 192), ("CAP_WITHOUT_EOS", None, 192)),
        (Speech(TONE, RATE, [7] * 40 + [EOS] + [0] * 151), ("EOS", None, 41)),
        (Speech(TONE, RATE, [7] * 40 + [EOS] * 152), ("EOS", None, 41)),
        (Speech(TONE, RATE, [7] * 100, "OTHER"), ("ABNORMAL", "OTHER", 100)),
        (Speech(TONE, RATE, [7] * 200 + [EOS]), ("ABNORMAL", "went on past its cap", 201)),
        (Speech(TONE, RATE, [7] * 100), ("ABNORMAL", "no EOS below the cap", 100)),
        (Speech(TONE, RATE, [7] * 69 + [EOS], "forced end"), ("ABNORMAL", "forced end", 70)),
        (Speech(TONE[:0], RATE, [EOS]), ("ABNORMAL", "empty audio", 1)),
        (
            Speech(np.append(TONE, [np.nan, np.inf]), RATE, [7, EOS]),
            ("ABNORMAL", "non-finite audio", 2),
        ),
    ],
)
def test_stops_follow_from_raw_tokens(take, speech, expected):
    taken = take(speech)
    assert (taken.stop, taken.reason, taken.steps) == expected


def test_loud_samples_clip_and_are_counted(take, tmp_path):
    taken = take(Speech(np.array([0.5, 1.0, 1.3, -1.3], np.float32), RATE, [7, EOS]))
    assert Audio.read(Store(tmp_path).wav(taken.sha256)).samples.tolist() == [
        16384,
        32767,
        32767,
        -32768,
    ]
    assert (taken.peak, taken.clipped) == (pytest.approx(1.3), 2)


def test_pieces_join_untrimmed_with_zeros_between():
    pieces = [Audio(np.full(size, size, np.int16), RATE) for size in (12_000, 24_000, 6000)]
    expected = [12_000] * 12_000 + [0] * 3600 + [24_000] * 24_000 + [0] * 3600 + [6000] * 6000
    assert concatenate(pieces, 150).samples.tolist() == expected
