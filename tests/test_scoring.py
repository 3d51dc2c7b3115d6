import json
from collections import Counter

import jiwer
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from whisper.normalizers import EnglishTextNormalizer

from readback.score.edits import count_edits, score
from readback.score.rules import RULES
from readback.score.whisper_normaliser import normaliser_maker
from support import cases, json_lines, readback, refused, shared, succeeded, write_json_lines


def errors(reference, hypothesis, language, rules):
    return sum(score(reference, hypothesis, language, rules)[1:4])


@pytest.mark.parametrize("case", cases("normalise", "score"))
def test_cases(case):
    given, expected = case["input"], case["expect"]
    for rules, count in expected["errors"].items():
        if count == "at least 1":
            assert errors(**given, rules=rules) >= 1
        elif count is not None:
            assert errors(**given, rules=rules) == count, rules
    assert score(**given, rules="standard").n == expected["standard_n"]
    sides = RULES["standard"].tokeniser(given["language"])(given["reference"], given["hypothesis"])
    space = " " if given["language"] == "en" else ""
    assert [space.join(side) for side in sides] == expected["standard_normalised"]


def test_the_tie_break_and_the_direction_are_frozen():
    assert count_edits(["red", "green"], ["green", "blue"])[:4] == (2, 2, 0, 0)
    edits = count_edits(list("abcdefg"), list("axfg"))
    assert edits == (7, 1, 3, 0, [0, 1, 1, 0, 1, 1, 0, 0, 0, 0])


@pytest.mark.parametrize(
    ("language", "written", "said"),
    [
        ("en", "at 7:05 p.m.", "at seven oh five PM"),
        ("en", "at 7:00", "at seven o'clock"),
        ("en", "at 7:30 sharp", "at 7.30 sharp"),
        ("en", "rooms 3, 4 and 5", "rooms three four and five"),
        ("en", "100 eggs", "a hundred eggs"),
        ("en", "12.5 kg at -4°C", "twelve point five kilograms at minus four degrees Celsius"),
        ("en", "5-10 mm", "five to ten millimetres"),
        ("en", "July 4, 1,250 guests", "July fourth, twelve hundred and fifty guests"),
        ("en", "$1.20", "one dollar and twenty cents"),
        ("zh", "7:30出发", "七点半出发"),
        ("zh", "早上7:30出发", "早上7.30出发"),
        ("zh", "9:05到", "九点零五分到"),
        ("zh", "2个，12,000元", "两个，一万二千元"),
        ("zh", "-3.5℃", "负三点五摄氏度"),
        ("zh", "住了50年", "住了五十年"),
    ],
)
@pytest.mark.parametrize("rules", ["numbers", "spoken"])
def test_one_number_written_two_ways_is_equal(language, written, said, rules):
    assert errors(written, said, language, rules) == 0


@pytest.mark.parametrize(
    ("language", "reference", "hypothesis"),
    [
        ("en", "3.5 metres", "35 metres"),
        ("en", "it costs 7.30", "it costs 730"),
        ("en", "7:30 am", "7:30 pm"),
        ("en", "one dollar", "one cent"),
        ("en", "1% more", "1 more"),
        ("en", "-4 degrees", "4 degrees"),
        ("en", "turn it (the red one) left", "turn it left"),
        ("zh", "买三个", "卖三个"),
        ("zh", "涨了15%", "涨了15"),
    ],
)
def test_spoken_charges_what_a_listener_would_hear(language, reference, hypothesis):
    assert errors(reference, hypothesis, language, "spoken") > 0


def test_spoken_forgives_homophones_and_case_and_charges_one_error_once():
    assert errors("他在银行用Wi-Fi", "她再银航用wifi", "zh", "spoken") == 0
    assert errors("他去银行", "他去人行", "zh", "spoken") == 1


def test_seed_tts_eval_deletes_punctuation_and_simplifies_only_the_transcript():
    rule = RULES["seed-tts-eval"]
    assert rule.tokeniser("en")("It's 7:30, well-known", "forty") == (
        ["it's", "730", "wellknown"],
        ["forty"],
    )
    assert rule.tokeniser("zh")("門，A b。", "門a") == (["門", "A", "b"], ["门", "a"])


def levenshtein(a, b):
    row = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        above, row = row, [i]
        for j, y in enumerate(b, 1):
            row.append(min(above[j] + 1, row[-1] + 1, above[j - 1] + (x != y)))
    return row[-1]


@given(*[st.lists(st.sampled_from("abc"), max_size=12)] * 2)
def test_edits_are_minimal_and_add_up(reference, hypothesis):
    n, s, d, i, by_tenth = count_edits(reference, hypothesis)
    assert s + d + i == levenshtein(reference, hypothesis)
    assert n - d + i == len(hypothesis)
    assert sum(by_tenth) == s + d + i


FRAGMENTS = [
    *"0123456789.:,-%$/ 点半年两行門½²٣",
    " point ",
    "twenty ",
    "one ",
    " may ",
    "kg",
    " p.m.",
]
ANY_TEXT = st.text() | st.lists(st.sampled_from(FRAGMENTS)).map("".join)


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("rules", ["standard", "numbers", "spoken"])
@given(text=ANY_TEXT, other=ANY_TEXT)
def test_a_text_equals_itself_and_the_denominator_is_the_references_own(
    language, rules, text, other
):
    same = score(text, text, language, rules)
    assert same[1:] == (0, 0, 0, [0] * 10)
    assert score(text, other, language, rules).n == same.n


def test_a_recogniser_that_loops_on_a_digit_is_scored():
    assert errors("Room 7.", "Room " + "7" * 5000, "en", "standard") == 1


def test_totals_equal_sclites():
    rows = json_lines(shared("scoring/sclite_csrnab.jsonl"))
    counted = [count_edits(row["reference"].split(), row["hypothesis"].split()) for row in rows]
    assert [each.s + each.d + each.i for each in counted] == [
        row["substitutions"] + row["deletions"] + row["insertions"] for row in rows
    ]
    assert (sum(each.n for each in counted), sum(sum(each[1:4]) for each in counted)) == (1406, 169)


def test_standard_is_whispers_normaliser():
    for row in json_lines(shared("normalisation/whisper_english.jsonl")):
        assert RULES["standard"].tokeniser("en")(row["input"], "")[0] == row["expected"].split()


def test_numbers_equates_most_of_nemos_written_and_spoken_forms():
    rows = json_lines(shared("normalisation/nemo_written_spoken.jsonl"))
    equal = Counter(
        row["language"]
        for row in rows
        if not errors(row["written"], row["spoken"], row["language"], "numbers")
    )
    assert equal == {"en": 142, "zh": 178}  # of 193 each; frozen with version 1 of the rules


def test_the_command(tmp_path):
    rows = [
        {"reference": "The baker lit the oven.", "hypothesis": "the baker", "language": "en"},
        {"reference": "请开门。", "hypothesis": "請開門吧", "language": "zh"},
    ]
    run = succeeded(
        readback("score", write_json_lines(tmp_path / "p.jsonl", rows), "--rules", "spoken")
    )
    assert list(map(json.loads, run.stdout.splitlines())) == [
        {"n": 5, "s": 0, "d": 3, "i": 0},
        {"n": 3, "s": 0, "d": 0, "i": 1},
    ]


def test_the_command_prints_nothing_for_a_file_with_a_bad_row(tmp_path):
    rows = [
        {"reference": "a", "hypothesis": "a", "language": "en"},
        {"reference": "a", "language": "en"},
    ]
    run = readback("score", write_json_lines(tmp_path / "p.jsonl", rows), "--rules", "standard")
    assert "p.jsonl:2: hypothesis" in refused(run)
    assert not run.stdout


OFFICIAL, OURS = EnglishTextNormalizer(), normaliser_maker()()
PARTS = [
    *sorted(OFFICIAL.standardize_numbers.words),
    *(pattern.replace(r"\b", "") for pattern in OFFICIAL.replacers),
    *"and point minus and a half cat 1 20 3.5 $4 £0.50 1,000 7th ٣ ½ é ß ﬁ % . ' ( ] uh".split()
    * 8,
]
SEPARATED = st.tuples(st.sampled_from(PARTS), st.sampled_from([" ", " ", " ", "", "\n", ", "]))


@settings(max_examples=1000)
@given(st.text() | st.lists(SEPARATED.map("".join)).map("".join))
def test_the_shortcuts_never_change_what_whispers_normaliser_gives(text):
    assert OURS(text) == OFFICIAL(text)


@given(*[st.lists(st.sampled_from(["a", "b", "cat", "猫"]), max_size=80)] * 2)
def test_edits_are_those_that_jiwer_counts(reference, hypothesis):
    theirs = jiwer.process_words(" ".join(reference), " ".join(hypothesis))
    counts = (theirs.substitutions, theirs.deletions, theirs.insertions)
    assert count_edits(reference, hypothesis)[1:4] == counts
