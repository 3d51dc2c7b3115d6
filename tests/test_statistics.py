"""Shares, comparisons and limits of scripted rounds, against figures worked out by hand."""

import pandas as pd
import pytest

from readback.compare import compare
from readback.errors import InputError
from scripted import Reading, scripted_round
from support import copied, readback, refused, succeeded, table, write_json_lines
from test_audit import assert_found, edit_rows, rehash, set_cells

NAMES = "Alice Bruno Carla David Elena Frank Gloria Henry".split()
TEXTS = {name: f"{name} walked along the river and went home for dinner" for name in NAMES}


def without_last(text, words):
    return text.rsplit(maxsplit=words)[0]


# Of ten words each, `cut` loses seven from Alice's, three from six others, and none from Henry's.
LOST = dict.fromkeys(NAMES, 3) | {"Alice": 7, "Henry": 0}
CUT = {name: Reading(without_last(TEXTS[name], lost), seconds=0.5) for name, lost in LOST.items()}
PEOPLE = {"Alice": "Somebody else said these words", "p2": "A second person spoke as well"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    home = tmp_path_factory.mktemp("statistics")
    write_json_lines(home / "p.jsonl", [{"id": id_, "text": text} for id_, text in PEOPLE.items()])
    people = PEOPLE | {"p2": Reading(PEOPLE["p2"], "A second parson spoke as well")}
    limits = {"complete": 0.9, "error_rate": 0.05, "seconds_per_finished_hour": 2000}
    control = {"texts": "p.jsonl", "folder": "people"}
    systems = {"good": TEXTS, "cut": CUT, "people": people}
    return scripted_round(home, TEXTS, systems, limits=limits, control=control)


def test_a_clean_sweep_has_an_exact_lower_bound(folder):
    shares = table(folder, "shares").set_index(["system", "outcome"])[["count", "low", "high"]]
    assert list(shares.loc["good", "complete"]) == pytest.approx([8, 0.025 ** (1 / 8), 1], abs=1e-6)
    assert list(shares.loc["cut", "abnormal"]) == pytest.approx([7, 0.473490, 0.996840], abs=1e-6)
    assert "8 of 8 proves little" in folder.report.read_text("utf-8")


def test_equal_texts_count_once(tmp_path):
    texts = dict.fromkeys("abc", TEXTS["Alice"]) | {"d": TEXTS["Bruno"]}
    folder = scripted_round(tmp_path, texts, {"s": texts | {"b": CUT["Alice"]}})
    complete = table(folder, "shares").set_index("outcome").loc["complete"]
    assert (complete["count"], complete["texts"]) == (1, 2)


def test_a_difference_has_its_interval_counts_and_driver(folder):
    paired = table(folder, "paired").drop_duplicates("quantity").set_index("quantity")
    assert set(zip(paired["system"], paired["baseline_system"], strict=True)) == {("cut", "good")}
    counts = paired[["better", "worse", "tie", "verdict"]].T.to_dict("list")
    # No seconds, for the two were recorded in different places.
    assert counts == {"complete": [0, 7, 1, "worse"], "error_rate": [0, 7, 1, "worse"]}
    errors = paired.loc["error_rate"]
    assert (errors["difference"], errors["driver"]) == (25 / 80, "Alice")
    assert errors["without_driver"] == pytest.approx(18 / 70, abs=1e-6)
    assert 0.15 < errors["low"] < 25 / 80 < errors["high"] < 0.5


def test_errors_by_position_faults_per_hour_and_cost_per_finished_hour(folder):
    positions = table(folder, "positions").query("system == 'cut' and asr == 'first'")
    assert list(positions["errors"]) == [0, 0, 0, 1, 1, 1, 1, 7, 7, 7]
    assert set(positions["n"]) == {8}
    outcomes, costs = (table(folder, name).set_index("system") for name in ("outcomes", "costs"))
    assert outcomes["faults_per_hour"]["cut"] == pytest.approx(7 * 3600 / (55 * 0.25), rel=0.01)
    assert list(costs["seconds_per_finished_hour"]) == pytest.approx([1440, 5760], rel=0.01)


def test_people_give_each_asrs_floor_and_stay_out_of_the_rest(folder):
    control = table(folder, "control")
    assert control[["asr", "errors", "n", "complete"]].to_numpy().tolist() == [
        ["first", 1, 11, 2],
        ["second", 0, 11, 2],
    ]
    for name in ("outcomes", "errors", "shares", "costs", "limits"):
        assert set(table(folder, name)["system"]) == {"good", "cut"}


def test_limits(folder):
    met = table(folder, "limits").groupby("system")["met"].agg(list).to_dict()
    assert met == {"good": [True] * 4, "cut": [False] * 4}


@pytest.mark.parametrize(
    ("name", "where", "cells", "finding"),
    [
        (
            "findings",
            {"text_id": "Bruno"},
            {"start_seconds": 0.5},
            "incident 0: start_seconds is 0.5",
        ),
        ("findings", {"text_id": "Bruno"}, {"standing": "minor"}, "standing is 'minor'"),
        ("paired", {"quantity": "complete"}, {"high": 0.0}, "high is 0.0"),
        ("shares", {"system": "good"}, {"low": 0.99}, "low is 0.99"),
        ("errors", {"system": "cut"}, {"low": 0.0}, "low is 0.0"),
        ("limits", {"system": "cut"}, {"met": True}, "met is True"),
        ("outputs", {"text_id": "Bruno"}, {"pauses": [[0.0, 1.0]]}, "pauses is not"),
    ],
)
def test_the_audit_recomputes_findings_and_intervals(folder, tmp_path, name, where, cells, finding):
    copy = copied(folder, tmp_path)
    set_cells(copy, name, where, **cells)
    rehash(copy)
    assert_found(copy, f"tables/{name}.parquet", finding)


def test_the_audit_misses_no_dropped_finding(folder, tmp_path):
    copy = copied(folder, tmp_path)
    edit_rows(copy, "findings", {"text_id": "Bruno"}, lambda row: [])
    rehash(copy)
    assert_found(copy, "text Bruno, system cut", "0 findings, but recomputes as 2")


@pytest.fixture(scope="module")
def later(tmp_path_factory):
    """Seven of the same texts under other ids, and another text under one of the old ids."""
    texts = {f"x{name}": TEXTS[name] for name in NAMES[:7]} | {"Henry": "Some other words here"}
    return scripted_round(tmp_path_factory.mktemp("later"), texts, {"cut": texts})


def test_two_rounds_are_paired_by_their_words(folder, later, tmp_path):
    run = succeeded(readback("compare", folder.root, later.root, "--csv", tmp_path / "c.csv"))
    assert "cut whole against cut whole (en)" in run.stdout
    row = pd.read_csv(tmp_path / "c.csv").query("asr == 'first' and rules == 'spoken'").iloc[0]
    assert list(row[["texts", "value", "better", "verdict", "driver"]]) == [
        7,
        0,
        7,
        "better",
        "xAlice",
    ]
    assert row["difference"] == pytest.approx(-25 / 70, abs=1e-6)
    assert set(compare(folder.root, later.root, [("good", "cut")]).table["difference"]) == {0}


def test_what_was_not_judged_alike_is_left_out(folder, tmp_path):
    asrs = [
        {"name": name, "like": "whisper-tiny", "beam_size": size}
        for name, size in [("first", 1), ("second", 5)]
    ]
    other = scripted_round(tmp_path, TEXTS, {"good": TEXTS}, asrs=asrs)
    rows, left_out = compare(folder.root, other.root)
    assert (set(rows["asr"].dropna()), "complete" in set(rows["quantity"])) == ({"first"}, False)
    assert [each.partition(":")[0] for each in left_out] == ["second", "outcomes"]


def test_compare_refuses_an_edited_round_and_never_writes_into_one(folder, later, tmp_path):
    inside = readback("compare", folder.root, later.root, "--csv", later.root / "tables" / "c.csv")
    assert "inside the sealed round" in refused(inside)
    copy = copied(folder, tmp_path)
    set_cells(copy, "scores", {"system": "cut"}, d=0)
    with pytest.raises(InputError, match=r"scores\.parquet is not as it was sealed"):
        compare(copy.root, later.root)
    with pytest.raises(InputError, match="choose from good/whole, cut/whole"):
        compare(folder.root, later.root, [("god", "cut")])
