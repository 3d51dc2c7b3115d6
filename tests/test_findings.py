"""Findings from scripted transcripts, whose words take a quarter of a second each."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from readback.audio import Audio
from readback.config.round import Thresholds
from readback.findings.examine import examine
from readback.findings.witness import Witness
from readback.judge.outcomes import judge
from readback.listen.loops import LOOP
from readback.report.marks import marked
from readback.report.wording import tell
from readback.store.records import Hearing, Waveform
from readback.waveform import inspect
from scripted import RATE, WORD_SECONDS, timed, tone

TEXT = (
    "Before sunrise, the baker lit his oven; he did not wake the children. "
    "By 7:45, forty loaves stood cooling near an open window."
)
WORDS = TEXT.split()
CHINESE = "开往海边的第一班列车不在早上出发，站台会提前三十五分钟开放。"
SOUND = Waveform(tail_seconds=0, pauses=[], clipping=[])


def hearing(said, words=None, **fields):
    words = timed(said) if words is None else words
    return Hearing(
        **{
            "hit_cap": False,
            "capped_calls": [],
            "capped_spans": [],
            "hardware": "",
            "libraries": "",
        }
        | fields,
        text=said,
        heard_seconds=0,
        words=[word for word, _, _ in words],
        word_spans=[(start, end) for _, start, end in words],
        looped=bool(LOOP.search(said)),
    )


def found(*heard, text=TEXT, waveform=SOUND, pieces=None):
    """One transcript stands for both ASRs'. The last one is as long as the recording."""
    heard = [hearing(each) if isinstance(each, str) else each for each in (heard * 2)[:2]]
    seconds = heard[-1].word_spans[-1][1] if heard[-1].words else 0
    language = "zh" if text[0] > "⺀" else "en"
    hearings = dict(zip("ab", heard, strict=True))
    return examine(text, language, hearings, waveform, pieces or [(0, seconds)], Thresholds())


def outcome(findings):
    return judge(["EOS"], findings).outcome


def brief(findings, asr="a"):
    return [
        (each.kind, each.expected, each.heard, each.start_seconds, each.end_seconds)
        for each in findings
        if each.asr == asr
    ]


def test_a_word_that_is_drawn_out_over_later_ones_does_not_move_them():
    words = timed(" ".join(WORDS[:12] + WORDS[15:]))
    words[4] = (*words[4][:2], 30.0)  # as Whisper times the last word of a window
    (skipped,) = brief(found(hearing(" ".join(each[0] for each in words), words)))
    assert skipped[3:] == (12 * WORD_SECONDS,) * 2


def test_a_quoted_word_keeps_an_accent_that_is_written_apart():
    assert brief(found(TEXT, text=f"{TEXT} To the cafe\u0301"))[0][1] == "To the cafe\u0301"


def test_a_good_reading_has_none():
    assert found(TEXT, TEXT.upper().replace("7:45", "SEVEN FORTY FIVE")) == []


@pytest.mark.parametrize(
    ("said", "finding"),
    [
        (WORDS[3:], ("missing_start", "Before sunrise, the", "", 0, 0)),
        (WORDS[:-3], ("missing_end", "an open window", "", 5, 5)),
        (WORDS[:-1], ("missing_end", "window", "", 5.5, 5.5)),
        (WORDS[:3] + WORDS[7:], ("skipped", "baker lit his oven", "", 0.75, 0.75)),
        (WORDS[:7] + WORDS[4:], ("repeated", "lit his oven", "lit his oven", 1.75, 2.45)),
        (
            [*WORDS, "Please", "like", "and", "subscribe"],
            ("extra_speech", "", "Please like and subscribe", 5.75, 6.75),
        ),
        (WORDS[:9] + WORDS[10:], ("short_error", "not", "", 2.25, 2.25)),
        ([*WORDS[:15], "fourteen", *WORDS[16:]], ("short_error", "forty", "fourteen", 3.75, 4)),
        ([*WORDS[:14], "7:35,", *WORDS[15:]], ("short_error", "7:45", "7:35", 3.5, 3.7)),
        ([*WORDS[:3], "plumber", *WORDS[4:]], ("short_error", "baker", "plumber", 0.75, 1)),
    ],
)
def test_each_kind_gives_its_words_and_seconds(said, finding):
    findings = found(" ".join(said))
    assert brief(findings) == brief(findings, "b") == [finding]
    assert TEXT[findings[0].text_start : findings[0].text_end] == finding[1]
    assert (outcome(findings), {each.incident for each in findings}) == ("abnormal", {0})
    assert [(each.kind, each.asrs) for each in tell(findings)] == [(finding[0], ["a", "b"])]


@pytest.mark.parametrize(
    ("said", "finding"),
    [
        (CHINESE[:-7], ("missing_end", "十五分钟开放", "")),
        (CHINESE[:4] + CHINESE[10:], ("skipped", "的第一班列车", "")),
        (CHINESE[:10] + CHINESE[5:], ("repeated", "第一班列车", "第一班列车")),
        (CHINESE.replace("不", ""), ("short_error", "不", "")),
        (CHINESE.replace("三十五", "45"), ("short_error", "三", "45")),
    ],
)
def test_chinese(said, finding):
    findings = found(said, text=CHINESE)
    assert ([each[:3] for each in brief(findings)], outcome(findings)) == ([finding], "abnormal")


def test_a_lost_number_weighs_as_much_as_its_words():
    findings = found(
        "It was printed in in Mainz.",
        "It was printed in 1455 in Mainz.",
        text="It was printed in 1455 in Mainz.",
    )
    assert (brief(findings)[0][:2], outcome(findings)) == (("skipped", "1455"), "disputed")


WEAK = (
    "BE FOR SUN RISE THE BACKER LID IS OVEN HE DID NOT WAY THE CHILL DREN "
    "BUY SEVEN FORTY FIFE FOURTY LOAFS STUD COOL IN NEARAN OPEN WINDO"
)


def test_a_weak_recognisers_scattered_errors_leave_a_reading_complete():
    assert outcome(found(TEXT, hearing(WEAK, [(WEAK, 0, 5.75)]))) == "complete"
    assert (
        outcome(
            found(CHINESE, "開網海變的地一般列車不再早上出發戰台會題錢35分中開房", text=CHINESE)
        )
        == "complete"
    )


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            "The ferry sails at eight, so write to their colonel.",
            "The fairy sales at eight, so right to there colonel.",
        ),
        ("The mountain weather station is shut.", "The mountain where the station is shut."),
        ("It rained, and he said that we should wait.", "It rained, said that we should wait."),
    ],
)
def test_homophones_and_small_words_are_listed_and_decide_nothing(text, said):
    findings = found(said, text=text)
    assert {each.standing for each in findings} == {"minor"}
    assert outcome(findings) == "complete"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            TEXT,
            "Our train was held outside Bristol for most of an hour "
            "while two men in orange coats argued about a stray cow on it.",
        ),
        (
            TEXT,
            " ".join(
                [*WORDS[:7], "nobody", "saw", "any", "foxes", "that", "morning.", *WORDS[13:]]
            ),
        ),
        ("Goodbye.", "Hello."),
        ("Turn left.", "Turn right."),
        ("The dog slept on the rug.", "The cat slept on the bed."),
        (CHINESE, "我们昨天晚上去了朋友家吃饭，大家聊到很晚才各自回去休息睡觉。"),
    ],
)
def test_fluent_speech_of_the_wrong_text_is_never_complete(text, said):
    assert outcome(found(said, text=text)) == "abnormal"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            "Bring fruit, e.g. apples, to Baker St. tonight.",
            "Bring fruit, for example apples, to Baker Street tonight.",
        ),
        ("Henry VIII ate 3/4 of it.", "Henry the eighth ate three quarters of it."),
        (
            "Write to jo@mail.example.org by then.",
            "Write to jo at mail dot example dot org by then.",
        ),
        ("请先安装SQL再重启电脑。", "请先安装西扣再重启电脑。"),
    ],
)
def test_a_fair_reading_of_what_is_not_spelt_out_is_complete(text, said):
    assert outcome(found(said, text=text)) == "complete"


def test_an_address_does_not_excuse_the_loss_of_the_words_around_it():
    text = "The form is long, so write to jo@mail.example.org and ask for the short one instead."
    assert outcome(found("The form is long. Thank you, goodbye.", text=text)) == "abnormal"


def test_what_one_asr_alone_finds_is_disputed_and_so_are_two_unlike_faults():
    assert outcome(found(" ".join(WORDS[:-4]), TEXT)) == "disputed"
    findings = found(" ".join(WORDS[:3] + WORDS[7:]), " ".join(WORDS[:15] + WORDS[19:]))
    assert [(each.asr, each.incident, each.standing) for each in findings] == [
        ("a", 0, "disputed"),
        ("b", 1, "disputed"),
    ]


def test_an_asrs_own_loop_or_cap_is_not_the_voices_fault():
    looped = found(" ".join(WORDS[:10]) + " the" * 60, TEXT)
    assert ({each.kind for each in looped}, outcome(looped)) == ({"asr_loop"}, "disputed")
    capped = hearing(" ".join(WORDS[:10]), hit_cap=True, capped_calls=[0], capped_spans=[(0, 5.75)])
    for other in (TEXT, capped):
        findings = found(capped, other, pieces=[(0, 5.75)])
        assert ({each.kind for each in findings}, outcome(findings)) == ({"asr_cap"}, "disputed")


def test_a_loop_that_every_asr_hears_is_the_voices():
    said = " ".join(WORDS[:4] + WORDS[3:4] * 12 + WORDS[4:])
    cannot_loop = hearing(said).model_copy(update={"looped": False})
    for findings in (found(said), found(said, cannot_loop)):
        assert ({each.kind for each in findings}, outcome(findings)) == ({"repeated"}, "abnormal")
    assert found(said, cannot_loop, text=said) == []


def test_words_written_over_silence_are_the_asrs_own():
    quiet = Waveform(tail_seconds=1.25, pauses=[(5.75, 7)], clipping=[])
    findings = found(
        TEXT + " Thanks for watching, everyone!", TEXT, waveform=quiet, pieces=[(0, 7)]
    )
    assert ([each.kind for each in findings], outcome(findings)) == (["asr_invention"], "complete")
    assert outcome(found(TEXT + " Thank you!", waveform=quiet, pieces=[(0, 7)])) == "complete"


def test_a_buzz_that_sets_every_asr_looping_is_not_taken_for_silence():
    loop = [("you", 5.75 + n / 100, 5.76 + n / 100) for n in range(200)]
    assert outcome(found(hearing(TEXT + " you" * 200, timed(TEXT) + loop))) == "abnormal"


def test_a_repeat_that_every_asr_leaves_out_shows_in_the_time_that_it_took():
    words = [
        (word, start + 0.9 * (start > 2), end + 0.9 * (start >= 2))
        for word, start, end in timed(CHINESE)
    ]
    findings = found(hearing(CHINESE, words), text=CHINESE)
    assert (brief(findings), outcome(findings)) == (
        [("wordless_sound", "", "", 2.3, 3.15)],
        "abnormal",
    )
    assert found(hearing(CHINESE, words), hearing(CHINESE, [(CHINESE, 0, 8.4)]), text=CHINESE) == []


def test_a_loud_tail_with_no_words_is_a_fault():
    findings = found(TEXT, pieces=[(0, 9)])
    assert (brief(findings), outcome(findings)) == (
        [("wordless_sound", "", "", 5.75, 9)],
        "abnormal",
    )


def test_an_asr_that_cannot_time_words_is_placed_by_one_that_can():
    said = " ".join(WORDS[:15] + WORDS[19:])
    slow_start = [(word, start + 0.6, end + 0.6) for word, start, end in timed(said)]
    findings = found(hearing(said, [(said, 0, 5.35)]), hearing(said, slow_start))
    assert [each[3:] for each in brief(findings) + brief(findings, "b")] == [(4.3, 4.35)] * 2


def test_the_waveforms_findings_and_their_pieces():
    parts = [tone(2), np.zeros(3 * RATE), tone(1), tone(0.5) * 9, tone(2.25), np.zeros(2 * RATE)]
    waveform = inspect(Audio.from_floats(np.concatenate(parts), RATE))
    words = [
        (word, start + 3 * (start >= 2), end + 3 * (start >= 2)) for word, start, end in timed(TEXT)
    ]
    findings = found(hearing(TEXT, words), waveform=waveform, pieces=[(0, 5.5), (5.5, 10.75)])
    assert [(each.kind, each.piece, each.standing) for each in findings] == [
        ("quiet_gap", 0, "confirmed"),
        ("clipping", 1, "minor"),
        ("quiet_tail", 1, "confirmed"),
    ]
    places = [(each.start_seconds, each.end_seconds) for each in findings]
    assert places == [pytest.approx(each, abs=0.02) for each in [(2, 5), (6, 6.5), (8.75, 10.75)]]
    assert TEXT[: findings[0].text_start].endswith("oven; he")
    assert judge(["UNKNOWN"], findings) == ("UNKNOWN", "intact", "abnormal")
    # Three seconds that the route put between two pieces.
    joined = found(hearing(TEXT, words), waveform=waveform, pieces=[(0, 2), (5, 10.75)])
    assert "quiet_gap" not in {each.kind for each in joined}


@pytest.mark.parametrize(
    ("parts", "seconds"), [((1,), 0), ((1, 0.01, 0.01), 2), ((0.01, 0, 1), 0), ((0, 0), 2), ((), 0)]
)
def test_the_quiet_tail(parts, seconds):
    samples = np.concatenate([tone(0), *(tone(1) * gain for gain in parts)])
    assert inspect(Audio.from_floats(samples, RATE)).tail_seconds == seconds


def test_clicks_do_not_hide_a_tail_nor_make_soft_speech_one():
    samples = np.concatenate([tone(2.01) / 50, np.zeros(3 * RATE)])
    samples[[3 * RATE, 4 * RATE, -1]] = 1
    assert inspect(Audio.from_floats(samples, RATE)).tail_seconds == 3


@given(st.integers(0, len(WORDS) - 3), st.integers(3, 9), st.booleans())
def test_any_run_that_is_lost_or_doubled_is_found_at_its_place(start, size, is_doubled):
    stop = min(start + size, len(WORDS))
    said = WORDS[:stop] + WORDS[start:] if is_doubled else WORDS[:start] + WORDS[stop:]
    findings = found(" ".join(said))
    assert outcome(findings) == "abnormal"
    for each in findings:
        assert each.start_seconds == pytest.approx(
            (stop if is_doubled else start) * WORD_SECONDS, abs=0.3
        )
        assert (each.kind == "repeated") == is_doubled


@given(st.sets(st.integers(0, len(TEXT) - 1), max_size=12))
def test_misspellings_by_one_asr_never_decide(places):
    misheard = "".join(
        "u" if n in places and each.isalpha() else each for n, each in enumerate(TEXT)
    )
    assert outcome(found(misheard, TEXT)) == "complete"


ANYTHING = st.text() | st.lists(st.sampled_from([*WORDS, *CHINESE, "$3.50", "…"])).map(" ".join)


@given(st.sampled_from([TEXT, CHINESE, "…1", "Hmm."]), ANYTHING, ANYTHING)
def test_any_transcripts_give_findings_within_the_text_and_marks_that_rejoin(text, first, second):
    for each in found(first, second, text=text):
        assert text[each.text_start : each.text_end] == each.expected
        assert 0 <= each.start_seconds <= each.end_seconds
    witness = Witness("a", hearing(first), text, "zh" if text == CHINESE else "en")
    assert "".join(part for mark, part in marked(witness) if mark != "lost") == first
