"""`readback check`, with real ASRs on Piper's speech."""

import json

import numpy as np
import pytest
import soundfile

from readback import Checker
from readback.errors import InputError
from readback.models.piper_voice import SeededPiper
from support import readback, refused, shared

START, MIDDLE = (
    "We walked along the river in the morning,",
    "and the children did not want to stop,",
)
END = "so we went home for dinner."
TEXT = f"{START} {MIDDLE} {END}"
RATE = 22_050


@pytest.fixture(scope="module")
def say(voice):
    piper = SeededPiper(voice)
    return lambda *parts: np.concatenate([piper.say(part, 1) for part in parts])


@pytest.fixture(scope="module")
def checker():
    with Checker(["whisper-tiny", "wav2vec2"]) as checker:
        yield checker


def test_a_good_reading_is_complete_and_another_text_is_not(checker, say):
    speech = say(START, MIDDLE, END), RATE
    assert checker.check(speech, TEXT).is_complete
    other = checker.check(
        speech,
        "Please put the blue folder back on the top shelf before you lock the office door tonight.",
    )
    assert (other.outcome, other.findings[0].kind) == ("abnormal", "wrong_words")


def test_a_skip_is_placed_by_both_asrs(checker, say):
    findings = checker.check((say(START, END), RATE), TEXT).findings
    assert [(each.kind, each.expected, each.asr) for each in findings] == [
        ("skipped", MIDDLE.rstrip(","), asr) for asr in ("whisper-tiny", "wav2vec2")
    ]
    for each in findings:
        assert each.start_seconds == pytest.approx(len(say(START)) / RATE, abs=0.5)


def test_a_repeat_a_lost_not_and_a_hum(checker, say):
    def kinds(samples):
        checked = checker.check((samples, RATE), TEXT)
        assert not checked.is_complete
        return {(each.kind, each.expected) for each in checked.findings}

    assert ("repeated", END.rstrip(".")) in kinds(say(START, MIDDLE, END, END))
    assert kinds(say(START, MIDDLE.replace(" not", ""), END)) == {("short_error", "not")}
    hum = np.sin(np.arange(3 * RATE) / 20) / 8
    assert ("wordless_sound", "") in kinds(np.concatenate([say(START, MIDDLE, END), hum]))


def test_nothing_and_silence_are_abnormal(checker):
    for seconds in (0, 1):
        assert checker.check((np.zeros(seconds * RATE), RATE), TEXT).outcome == "abnormal"
    with pytest.raises(InputError, match="not all finite"):
        checker.check((np.full(RATE, np.nan), RATE), TEXT)
    with pytest.raises(InputError, match="wav2vec2 does not hear Chinese"):
        checker.check((np.zeros(RATE), RATE), "你好。")


def test_a_person_reading_is_complete(checker):
    assert checker.check(shared("speech/LJ001-0008.flac"), "has never been surpassed.").is_complete


def test_the_command_exits_0_only_if_complete(say, tmp_path):
    soundfile.write(tmp_path / "a.flac", np.stack([say(START, MIDDLE)] * 2, axis=1), RATE)
    (tmp_path / "a.txt").write_bytes(f"\ufeff{START}\r\n{MIDDLE}\r\n".encode())
    command = ("check", tmp_path / "a.flac", "--asr", "whisper-tiny")
    whole = readback(*command, "--text-file", tmp_path / "a.txt", "--json")
    assert (whole.returncode, json.loads(whole.stdout)["findings"]) == (0, [])
    assert "one family of ASR" in whole.stderr
    cut = readback(*command, "--text", TEXT)
    assert cut.returncode == 1
    assert "missing end  “so we went home for dinner”" in cut.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["none.wav", "--text", "Hello."], "none.wav"),
        ([__file__, "--text", "Hello."], "cannot be read as audio"),
        ([__file__, "--text", " "], "nothing to say"),
        ([__file__, "--text", "42"], "cannot tell the text's language"),
        ([__file__, "--text", "Hello.", "--language", "zh"], "the text looks English"),
    ],
)
def test_misuse(arguments, message):
    assert message in refused(readback("check", *arguments))
