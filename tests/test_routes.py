"""Falling back and retrying, with the real talker, whose greedy decoding often runs to the cap."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from readback.errors import InputError
from readback.plan.check import freeze_round
from readback.texts.length import length
from readback.texts.segment import SHORTEST, segment
from support import copied, readback, staged_round, table
from test_audit import assert_found, edit_rows, rehash, set_cells

TEXT = "We walked along the river, and then we went home for dinner."
ROUND = """\
texts: t.txt
systems:
  - {name: talker, routes: [whole768, fallback768, {name: tight, cap: 20, fallback: {cap: 99}}]}
  - {name: talker-greedy, routes: [{name: retry, like: retry192, cap: 60}]}
asrs: whisper-tiny
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    home = tmp_path_factory.mktemp("routes")
    (home / "t.txt").write_text(TEXT)
    return staged_round(home, ROUND)


def attempts(folder, route):
    rows = table(folder, "requests").query("route == @route")
    return [
        tuple(row) for row in rows[["piece", "attempt", "cause", "used", "stop", "cap"]].to_numpy()
    ]


def test_a_text_that_ends_by_itself_does_not_fall_back(folder):
    assert attempts(folder, "fallback768") == [(0, 0, "plan", True, "EOS", 768)]
    hashes = table(folder, "outputs").set_index("route")["sha256"]
    assert hashes["fallback768"] == hashes["whole768"]


def test_a_capped_text_falls_back_to_pieces(folder):
    assert attempts(folder, "tight") == [
        (0, 0, "plan", False, "CAP_WITHOUT_EOS", 20),
        (0, 1, "fallback", True, "EOS", 99),
        (1, 0, "fallback", True, "EOS", 99),
    ]


def test_only_a_capped_piece_is_redone_and_a_greedy_system_then_samples(folder):
    assert attempts(folder, "retry") == [
        (0, 0, "plan", True, "EOS", 60),
        (1, 0, "plan", False, "CAP_WITHOUT_EOS", 60),
        (1, 1, "retry", True, "EOS", 60),
    ]
    seeds = table(folder, "requests").query("route == 'retry'")["request_seed"]
    assert list(seeds.isna()) == [True, True, False]


def test_every_attempt_is_kept_and_costed(folder):
    requests, costs = table(folder, "requests"), table(folder, "costs").set_index("route")
    assert set(table(folder, "outputs")["outcome"]) == {"complete"}
    assert all((folder.root / wav).exists() for wav in requests["wav"])
    for route, rows in requests.groupby("route"):
        assert costs["steps"][route] == rows["steps"].sum()
        assert costs["generate_seconds"][route] == pytest.approx(
            rows["generate_seconds"].sum(), abs=1e-5
        )
    waited = requests.query("route == 'tight' and piece == 0")["generate_seconds"].sum()
    assert costs["first_piece_seconds"]["tight"] == pytest.approx(waited, abs=1e-5)


def test_the_audit_finds_a_hidden_attempt_and_a_picked_seed(folder, tmp_path):
    copy = copied(folder, tmp_path)
    edit_rows(copy, "requests", {"route": "tight", "cause": "plan"}, lambda row: [])
    set_cells(copy, "requests", {"route": "tight", "piece": 0}, attempt=0)
    set_cells(copy, "requests", {"route": "retry", "piece": 1, "attempt": 1}, request_seed=7)
    rehash(copy)
    assert_found(copy, "route tight", "its cause is fallback, where the route calls for plan")
    assert_found(copy, "route retry", "piece 1, attempt 1: its seed")
    edit_rows(copy, "requests", {"cause": "retry"}, lambda row: [])
    set_cells(copy, "requests", {"route": "retry"}, used=True)
    rehash(copy)
    assert_found(copy, "route retry", "piece 1: it hit its cap, but has no retry")


def test_a_missed_limit_sets_the_exit_status_of_every_run(folder):
    home = folder.root.parents[1]
    limits = "limits: {complete: 1, complete_low: 0.5, routes: tight}"
    (home / "gate.yaml").write_text(f"extends: r.yaml\n{limits}")
    for _ in range(2):
        run = readback("run", "gate.yaml", cwd=home)
        assert (run.returncode, ": sound" in run.stdout) == (1, True)
        missed = "Limit missed: talker/tight (en): complete_low is 0.025, and the limit is 0.5"
        assert run.stderr.splitlines()[-1:] == [missed]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("systems: piper\nroutes: retry192", "piper cannot be capped"),
        ("systems: talker\nroutes: {name: x, like: segment, fallback: {}}", "first sent whole"),
        (
            "systems: talker\nroutes: {name: x, rule: packed, shortest: {en: 3}}",
            "only `rule: merge",
        ),
        ("systems: talker\nlimits: {complete: 95}", r"r.yaml:3: complete: .* 1"),
        ("systems: talker\nlimits: {complete: 1, routes: hole}", "did you mean 'whole'"),
        ("systems: talker\nlimits: {routes: whole}", "state a limit"),
        ("systems: talker\ncontrol: wavs", "write `control: "),
    ],
)
def test_what_could_not_work_is_refused(tmp_path, keys, message):
    (tmp_path / "r.yaml").write_text(f"texts: english\n{keys}")
    with pytest.raises(InputError, match=message):
        freeze_round(tmp_path / "r.yaml", tmp_path)


def test_a_short_piece_joins_its_own_sentence():
    text = "Next, pour the water in. We will be there by noon, he said. Good. Then we ate it all."
    assert segment(text, "en", "merge-short") == [
        "Next, pour the water in. ",
        "We will be there by noon, he said. ",
        "Good. Then we ate it all.",
    ]
    assert segment("首先，把水倒进大杯子里。好。", "zh", "merge-short") == [
        "首先，把水倒进大杯子里。好。"
    ]


@given(st.lists(st.tuples(st.integers(1, 25), st.sampled_from([", ", ". ", "? "])), min_size=1))
def test_no_merged_piece_is_short_unless_the_text_is(clauses):
    text = "".join(" ".join(["Word"] * words) + mark for words, mark in clauses)
    lengths = [length(piece, "en") for piece in segment(text, "en", "merge-short")]
    assert min(SHORTEST["en"], length(text, "en")) <= min(lengths) <= max(lengths) <= 20
