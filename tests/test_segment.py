import json
import os
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from readback.texts.boundaries import boundaries
from readback.texts.segment import segment
from support import cases, json_lines, readback, refused, shared, succeeded

LIMITS = {"punctuation": {"en": 20, "zh": 36}, "packed": {"en": 40, "zh": 72}}


def assert_sound(text, language, rule="punctuation"):
    pieces = segment(text, language, rule)
    assert "".join(pieces) == text
    for piece in pieces:
        assert len(piece.split() if language == "en" else piece) <= LIMITS[rule][language], piece
        assert any(map(str.isalnum, piece)), piece
    return pieces


@pytest.mark.parametrize("case", cases("segment"))
def test_cases(case):
    pieces = assert_sound(**case["input"])
    for span in case["expect"]["keep_together"]:
        assert any(span in piece for piece in pieces), span
    for ending in case["expect"].get("cut_after", []):
        assert any(piece.rstrip().endswith(ending) for piece in pieces), ending


@pytest.mark.parametrize(
    ("language", "pieces"),
    [
        ("en", ["Write to a.b@example.org, ", "or see https://example.org/a,b;c?d=1. ", "Thanks."]),
        ("en", ["it rained. ", "we stayed in."]),
        ("en", ["She said no. ", "See No. 5 in Fig. 2, ", "e.g. The Mill."]),
        ("en", ["J. R. Hartley left the U.S. ", "He never returned."]),
        ("en", ["1. Open the lid.\n", "2. Pour."]),
        ("en", ['"Stop!" she said, ', '"or else." ', "We did."]),
        ("en", ["One,", "two;", "three"]),
        ("en", ["... Well. -- !!! ", "Fine."]),
        ("zh", ["他说，", '"走吧。"', "我们就走了。"]),
        ("zh", ["下雨了.", "我们回家吧,", "好吗?"]),
        ("zh", ["共１２，８００人，", "在７：３０到。"]),
    ],
)
def test_known_cuts(language, pieces):
    assert segment("".join(pieces), language) == pieces


def test_a_length_cut_leaves_no_stub_and_parts_no_title_from_its_name():
    assert [len(piece.split()) for piece in segment("word " * 21, "en")] == [10, 11]
    pieces = segment("word " * 10 + "Dr. Who " + "word " * 10, "en")
    assert any("Dr. Who" in piece for piece in pieces)


def test_packed_joins_whole_sentences_and_breaks_only_one_that_is_too_long():
    short, long = "One two, three. ", "Alpha beta gamma, delta epsilon zeta, eta theta iota. "
    assert segment(short * 3 + long, "en", "packed", limit=7) == [
        short * 2,
        short,
        "Alpha beta gamma, delta epsilon zeta, ",
        "eta theta iota. ",
    ]


UNBREAKABLE = ["3.14", "12,800.50", "11:05:30", "www.example.org/a,b", "me@example.org", "Readback"]
WORDS = {"en": ["the", "River", "don't", "Dr.", "p.m."], "zh": ["我们", "河", "一百二十", "出发"]}
MARKS = {
    "en": [" "] * 12 + [", ", ". ", "?” ", "; ", "...\n", " (", ") "],
    "zh": ["的"] * 12 + ["，", "。", "！”", "、", "；", "（", "）"],
}


@given(st.data(), st.sampled_from(["en", "zh"]), st.sampled_from(list(LIMITS)))
def test_prose_rejoins_within_the_limits_and_keeps_its_numbers(data, language, rule):
    word = st.sampled_from(WORDS[language] * 3 + UNBREAKABLE)
    parts = data.draw(
        st.lists(st.tuples(word, st.sampled_from(MARKS[language])), min_size=1, max_size=90)
    )
    pieces = assert_sound("".join(map("".join, parts)), language, rule)
    for span in UNBREAKABLE:
        assert sum(piece.count(span) for piece in pieces) == [w for w, _ in parts].count(span)


@given(st.text(), st.sampled_from(["en", "zh"]), st.sampled_from(list(LIMITS)), st.integers(1, 9))
def test_any_text_rejoins(text, language, rule, limit):
    assert "".join(segment(text, language, rule, limit)) == text


@pytest.mark.parametrize("rule", LIMITS)
def test_every_ntrex_article(rule):
    articles = json_lines(shared("texts/ntrex.jsonl"))
    assert len(articles) == 246
    for article in articles:
        assert_sound(article["text"], article["language"], rule)


def test_golden_sentence_ends():
    agreeing = 0
    for row in json_lines(shared("segmentation/golden_rules.jsonl")):
        text = row["text"]
        ends = {
            len("".join(text[: end.offset].split()))
            for end in boundaries(text)
            if end.ends_sentence
        }
        expected = list(accumulate(len("".join(each.split())) for each in row["sentences"]))
        agreeing += ends | {expected[-1]} == set(expected)
    assert agreeing >= 39  # of 50; most of the rest are lists with no punctuation


def test_the_command_keeps_line_ends_and_drops_a_bom(tmp_path):
    (tmp_path / "t.txt").write_bytes("\ufeff雨停了。\r\n走吧".encode())
    printed = succeeded(readback("segment", tmp_path / "t.txt", "--language", "ZH")).stdout
    assert json.loads(printed) == ["雨停了。\r\n", "走吧"]
    packed = readback("segment", "-", "--language", "en", "--rule", "packed", input="A cat. A dog.")
    assert json.loads(packed.stdout) == ["A cat. A dog."]


def test_the_command_refuses_what_it_cannot_cut():
    assert "nothing to say" in refused(readback("segment", "-", "--language", "en", input=" ... "))
    assert "'fr'" in refused(readback("segment", "-", "--language", "fr", input="Bonjour."))


def test_an_ascii_locale_still_prints_any_text():
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    printed = readback("segment", "-", "--language", "zh", input="你好。", env=ascii_only)
    assert printed.stdout == '["你好。"]\n'
