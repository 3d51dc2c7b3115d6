"""Stops and samples, with a scripted speaker for the endings that real models seldom give."""

from types import SimpleNamespace

import numpy as np
import pytest

from readback.audio import Audio, concatenate
from readback.config.systems import TalkerSettings
from readback.speak.request import Call, has_raised, perform
from readback.speak.speaker import Speech
from readback.store.content import Store

EOS, RATE = 2150, 24_000
TONE = np.sin(np.arange(RATE, dtype=np.float32) / 9) / 2


@pytest.fixture
def take(tmp_path):
    def take(speak):
        speaker = SimpleNamespace(sample_rate=RATE, speak=speak)
        call = Call("Hello.", "en", 192, EOS, 1, "latency", "cpu")
        return perform(call, TalkerSettings(name="t", weights="w"), speaker, Store(tmp_path))

    return take


@pytest.mark.parametrize(
    ("speech", "expected"),
    [
        (Speech(TONE, [7] * 191 + [EOS]), ("EOS", None, 192)),
        (Speech(TONE, [7] * 192), ("CAP_WITHOUT_EOS", None, 192)),
        (Speech(TONE, [7] * 40 + [EOS] + [0] * 151), ("EOS", None, 41)),
        (Speech(TONE, [7] * 100), ("ABNORMAL", "no EOS below the cap", 100)),
        (Speech(TONE, [7] * 69 + [EOS], "forced end"), ("ABNORMAL", "forced end", 70)),
        (Speech(TONE[:0], [EOS]), ("ABNORMAL", "empty audio", 1)),
        (Speech(np.append(TONE, [np.nan, np.inf]), [7, EOS]), ("ABNORMAL", "non-finite audio", 2)),
    ],
)
def test_stops_follow_from_raw_tokens(take, speech, expected):
    taken = take(lambda *_: speech)
    assert (taken.stop, taken.reason, taken.steps) == expected


def test_an_error_costs_one_request(take):
    taken = take(lambda *_: 1 / 0)
    assert (taken.stop, taken.samples) == ("ABNORMAL", 0)
    assert taken.reason == "error: ZeroDivisionError: division by zero"
    assert has_raised(taken)


def test_loud_samples_clip_and_are_counted(take, tmp_path):
    taken = take(lambda *_: Speech(np.array([0.5, 1.0, 1.3, -1.3], np.float32), [7, EOS]))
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


@pytest.mark.parametrize(
    ("parts", "seconds"), [((1,), 0), ((1, 0.01, 0.01), 2), ((0.01, 0, 1), 0), ((0, 0), 2), ((), 0)]
)
def test_the_quiet_tail(parts, seconds):
    samples = np.concatenate([TONE[:0], *(TONE * gain for gain in parts)])
    assert Audio.from_floats(samples, RATE).tail_seconds() == seconds
