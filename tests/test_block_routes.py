"""The docs' own velocity model through calibration, the routes, a round and its audit."""

import re
import shutil

import numpy as np
import pandas as pd
import pytest

from readback.errors import InputError
from readback.judge.blocks import block_rows
from readback.plan.check import freeze_round
from readback.plan.plan import Plan
from readback.speak.calibration import kept_lengths, size_for, threshold_for
from readback.store.folder import RoundFolder
from readback.store.records import BlockLog
from readback.store.tables import Tables
from readback.strategy import Strategy
from support import (
    ROOT,
    generated,
    readback,
    refused,
    run_round,
    staged_round,
    succeeded,
    table,
)
from test_audit import assert_found, edit_json, edit_rows, rehash

MINE = f"{{name: mine, kind: flow, model: 'my_flow:MyFlow', folder: '{ROOT / 'examples'}'"


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    out = tmp_path_factory.mktemp("example")
    run = succeeded(readback("run", ROOT / "examples" / "my_flow.yaml", "--out", out))
    assert "solves of 60 texts at 0." in run.stderr
    return RoundFolder(out / "my_flow")


@pytest.fixture
def forged(example, tmp_path):
    return RoundFolder(shutil.copytree(example.root, tmp_path / "copy"))


def test_the_threshold_is_calibrated_on_other_texts_and_frozen_in_the_plan(example):
    plan = Plan.load(example.plan)
    strategies = plan.strategies["mine"]
    assert not {each.text for each in plan.development} & {each.text for each in plan.texts}
    assert 0 < strategies["tcdbi"].threshold == strategies["resample"].threshold < 1
    solves = table(example, "blocks").set_index("route")["solves"]
    assert 1 < solves["tcdbi"] / solves["fixed32"] < 1.25
    assert abs(solves["equal-compute"] - solves["tcdbi"]) <= 0.05 * solves["tcdbi"]


def test_each_route_keeps_what_it_should_and_pays_for_the_rest(example):
    blocks = block_rows(Tables.read(example).requests)
    cuts = blocks[blocks["cut"]].groupby("route")
    assert set(cuts.groups) == {"tcdbi", "random-cuts", "resample"}
    assert set(cuts.get_group("resample")["kept"]) == {0}
    threshold = Plan.load(example.plan).strategies["mine"]["tcdbi"].threshold
    assert (cuts.get_group("tcdbi")["lowest"] < threshold).all()
    assert (cuts.get_group("random-cuts")["lowest"] > threshold).any()
    costs = table(example, "costs").set_index("route")
    solved = (blocks["kept"] + blocks["discarded"]).groupby(blocks["route"]).sum()
    assert (costs["steps"] + costs["discarded"]).to_dict() == solved.to_dict()
    assert set(table(example, "requests")["stop"]) == {"EOS"}


def test_the_analyses_agree_with_the_rounds_own_tables(example):
    def analysis(name):
        return pd.read_csv(example.analysis / "tcdbi" / f"{name}.csv")

    compared = analysis("comparison").set_index(["route", "against"])
    solves = table(example, "blocks").set_index("route")["solves"]
    for against in ("fixed32", "resample"):
        row = compared.loc["tcdbi", against]
        assert row["solves"] == pytest.approx(solves["tcdbi"] / solves[against], abs=1e-5)
        assert row["solves_low"] < row["solves"] < row["solves_high"]
    assert compared.loc[("fixed32", "fixed32"), "rate"] == table(example, "errors")["rate"][0]
    assert analysis("sweep")["route"].tolist() == ["tcdbi"]
    assert analysis("enrichment").query("share == 1")["outputs"].tolist() == [30, 10, 10, 10]
    # This model's doubt grows with the distance from its past, so new context must help it more.
    lifted = analysis("regeneration").set_index("route")["lifted"]
    assert lifted["tcdbi"] > lifted["resample"]
    assert '<img src="analysis/tcdbi/figure.png"' in example.report.read_text("utf-8")


def first_cut(change):
    def edit(row):
        blocks = [dict(block) for block in row["blocks"]]
        if cut := next((block for block in blocks if block["cut"]), None):
            change(cut)
        return [row | {"blocks": blocks}]

    return edit


@pytest.mark.parametrize(
    ("route", "edit", "finding"),
    [
        ("tcdbi", first_cut(lambda block: block.update(confidences=[1.0] * 32)), "(kept, disc"),
        ("tcdbi", first_cut(lambda block: block.update(discarded=0)), "(kept, discarded, cut)"),
        ("tcdbi", first_cut(lambda block: block.update(end=0)), "(kept, discarded, cut)"),
        ("tcdbi", first_cut(lambda block: block.update(confidences=[])), "not of 32 frames"),
        ("random-cuts", lambda row: [row | {"request_seed": 1}], "(kept, discarded, cut)"),
        ("resample", first_cut(lambda block: block.update(kept=32)), "(kept, discarded, cut)"),
        ("fixed32", lambda row: [row | {"blocks": row["blocks"][1:]}], "not the frames that"),
        ("fixed32", lambda row: [row | {"blocks": row["blocks"] * 2}], "after the request had"),
        ("fixed32", lambda row: [row | {"blocks": None}], "not the frames that"),
    ],
)
def test_the_audit_derives_every_cut_again(forged, route, edit, finding):
    edit_rows(forged, "requests", {"route": route}, edit)
    rehash(forged)
    assert_found(forged, f"route {route}", finding)


def test_the_audit_holds_the_cuts_to_the_plans_threshold(forged):
    edit_json(forged.plan, lambda plan: plan["strategies"]["mine"]["tcdbi"].update(threshold=0.2))
    rehash(forged)
    assert_found(forged, "route tcdbi", "(kept, discarded, cut)")


@pytest.mark.long
def test_a_threshold_that_never_fires_is_reported_as_not_exercised(tmp_path):
    (tmp_path / "r.yaml").write_text(
        f"texts: sentences\nlanguages: en\nsystems: [{MINE}, threshold: 0.001, first: 2}}]\n"
        f"routes: [fixed32, tcdbi]\nasrs: wav2vec2\nanalysis: {ROOT / 'workflow/rounds/tcdbi.smk'}"
    )
    run = succeeded(readback("run", "r.yaml", cwd=tmp_path))
    folder = RoundFolder(tmp_path / "results" / "r")
    assert "calibrate" not in run.stderr
    for shown in (run.stdout, folder.report.read_text("utf-8")):
        assert "Not exercised: tcdbi never cut a block of mine" in shown
    assert table(folder, "outputs").groupby("text_id")["sha256"].nunique().tolist() == [1, 1]


@pytest.fixture
def failing(tmp_path):
    source = (ROOT / "examples" / "my_flow.py").read_text()
    edited = source.replace("letters = ", "assert prompt.text != 'Fail.'\n        letters = ")
    (tmp_path / "failing.py").write_text(edited)
    return "{name: mine, kind: flow, model: 'failing:MyFlow'}"


def test_pieces_caps_and_failures_of_a_flow_model_audit(failing, tmp_path):
    (tmp_path / "t.txt").write_text("One two three four five, and six.\nFail.")
    folder = run_round(
        tmp_path,
        f"texts: t.txt\nsystems: [{failing}]\n"
        "routes: [{name: r, rule: punctuation, cap: 20, blocks: {strategy: tcdbi, threshold: 2}}]\n"
        f"asrs: wav2vec2\nanalysis: {ROOT / 'workflow/rounds/tcdbi.smk'}",
    )
    requests = table(folder, "requests")
    assert requests["stop"].tolist() == ["CAP_WITHOUT_EOS", "EOS", "ABNORMAL"]
    assert [len(each) for each in requests["blocks"].dropna()] == [20, 17]


@pytest.mark.parametrize("text", ['{"text": "Fail."}', '{"text": "Fine.", "role": "regression"}'])
def test_a_round_with_no_blocks_to_pool_still_seals(failing, tmp_path, text):
    (tmp_path / "t.jsonl").write_text(text)
    folder = staged_round(tmp_path, f"texts: t.jsonl\nsystems: [{failing}]\nasrs: whisper-tiny")
    assert table(folder, "blocks").empty


@pytest.mark.parametrize(
    ("change", "calibrated"),
    [("cap: 99", []), ("euler_steps: 8", ["blockflow"]), ("weights: r.yaml", ["blockflow"])],
)
def test_the_shipped_threshold_holds_only_for_the_shipped_model(tmp_path, change, calibrated):
    file = tmp_path / "r.yaml"
    file.write_text(f"texts: english\nsystems: [{{name: blockflow, {change}}}]\nroutes: tcdbi")
    assert freeze_round(file, tmp_path).round.calibrated() == calibrated


def test_a_route_without_blocks_is_fixed_blocks_and_shares_their_work(tmp_path):
    whole, fixed = generated(
        tmp_path, f"texts: regression\nsystems: [{MINE}}}]\nroutes: [whole, fixed32]"
    )
    assert (fixed.reused, fixed.blocks) == (True, whole.blocks)


def logs(*kept, confidences=(1.0,) * 10):
    return [
        BlockLog(confidences=confidences, end=None, kept=each, discarded=10 - each, cut=each < 10)
        for each in kept
    ]


@pytest.mark.parametrize("solves_per_doubt", [0.05, 0.5, 4])
def test_calibration_meets_its_budget_whatever_a_doubt_costs(solves_per_doubt):
    confidences = np.random.default_rng(0).uniform(0.5, 1, (1000, 10))

    def read(threshold):
        again = round((confidences < threshold).sum() * solves_per_doubt)
        return [logs(10, confidences=row) for row in confidences] + [logs(10)] * again

    assert 1090 <= len(read(threshold_for(1.1, read))) <= 1110


def test_the_controls_match_the_solves_and_the_cuts():
    assert [size_for(each, [logs(10, 10), logs(10, 5)]) for each in (4, 5, 7, 99)] == [10, 9, 6, 1]
    assert kept_lengths([logs(10, 3, 7), logs(4)]) == (3, 10)


def test_resampling_gives_up_after_three_solves():
    strategy = Strategy("resample", 2, 0.5)
    earlier = ([], [0], [0, 0], [0, 0, 2], [0, 2, 0])
    assert [strategy.trusts([0.9, 0.1], each, 0) for each in earlier] == [0, 0, 2, 0, 0]


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ("systems: talker\nroutes: tcdbi", ":3: talker is not a block flow model"),
        ("routes: [{name: r, blocks: {size: 64}}]", ":2: blockflow solves at most 32 frames"),
        ("routes: [{name: r, blocks: {threshold: 0.9}}]", ":2: blocks: fixed blocks would ignore"),
        ("routes: [{name: r, blocks: {treshold: 0.9}}]", ":2: blocks: unknown key 'treshold'"),
        ("routes: [{name: r, blocks: {strategy: tcdbi, threshold: 0.9, budget: 2}}]", "not both"),
        ("routes: [{name: r, blocks: {strategy: tcdbi, size: 16}}]", "leave `size` out"),
        ("routes: random-cuts\ndevelopment: chinese", "no `development` text to calibrate on"),
        ("systems: [{name: blockflow, first: 0}]", ":2: first: Input should be greater than 0"),
        ("systems: [{name: blockflow, weights: r.yaml}]", "not a block flow model's weights"),
    ],
)
def test_bad_blocks_are_refused_with_their_place(tmp_path, rest, message):
    system = "" if "systems" in rest else "systems: blockflow"
    (tmp_path / "r.yaml").write_text(f"texts: english\n{rest}\n{system}")
    with pytest.raises(InputError, match=re.escape(message)):
        Plan.make(freeze_round(tmp_path / "r.yaml", tmp_path), "run")


def test_the_papers_round_names_what_it_lacks_and_takes_a_users_files(tmp_path):
    if not (ROOT / "inputs").exists():
        assert "seedtts_testset/en/meta.lst" in refused(
            readback("run", "tcdbi-paper", cwd=tmp_path)
        )
    (tmp_path / "meta.lst").write_text("a|Hi.|p.wav|Good day.\nb|你好。|p.wav|雨停了。", "utf-8")
    for name in ("p.wav", "w.safetensors"):
        (tmp_path / name).touch()
    (tmp_path / "r.yaml").write_text(
        "extends: tcdbi-paper\ntexts: meta.lst\n"
        "systems: [{name: m, kind: blockflow, weights: w.safetensors, codec: openbmb/VoxCPM1.5}]"
    )
    frozen = freeze_round(tmp_path / "r.yaml", tmp_path)
    routes = {route.name: route.blocks.threshold for route in frozen.round.systems[0].routes}
    assert (routes["tcdbi"], len(routes), frozen.development) == (0.75, 5, ())
    assert list(frozen.asrs()) == ["whisper-large-v3", "paraformer"]
