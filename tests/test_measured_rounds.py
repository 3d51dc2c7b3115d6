import shutil
import sys
from types import SimpleNamespace

import pandas as pd
import pytest

from readback.errors import InputError
from readback.measure.measure import measure
from readback.plan.check import freeze_round
from readback.plan.plan import Plan
from readback.store.content import Store
from readback.store.folder import RoundFolder
from readback.store.records import Output
from readback.store.tables import read_rows
from support import (
    ROOT,
    run_command,
    run_round,
    staged_round,
    succeeded,
    table,
    write_json_lines,
)
from test_audit import assert_found, edit_rows, rehash, set_cells
from test_training import WORDNET

VOICES = ROOT / "data" / "voices"
TEXTS = [
    {
        "id": "007",
        "text": "The ferry leaves at noon, so bring a warm coat.",
        "reference_audio": "john.flac",
        "reference_text": "A few seconds of speech are enough to tell one voice from another.",
    },
    {"id": "NA", "text": "We walked home along the river in the rain."},
]
ROUND = """\
texts: texts.jsonl
systems:
  - oscillatts
  - piper
  - {{name: studio, kind: recordings, folder: wavs}}
  - {{name: blockflow, routes: [fixed32, fixed16], first: 1}}
asrs: whisper-tiny
measures:
  - {{name: dtw, against: piper}}
  - resemblyzer
  - {{name: wavlm, model: '{wavlm}', against: piper}}
  - dnsmos
"""
ABLATION = """\
extends: oscilla
analysis: oscilla.smk
texts: texts.jsonl
asrs: whisper-tiny
measures: {name: dtw, against: piper}
systems:
  - piper
  - {name: a, kind: oscilla-decoder, recipe: arm.yaml}
  - name: b
    kind: oscilla-decoder
    recipe:
      {extends: oscilla-decoder, wordnet: dict, sentences: 4, epochs: [1, 0], activation: relu}
"""
MCD = {"text_id": "NA", "system": "oscillatts", "quantity": "mcd"}


@pytest.fixture(scope="module")
def measured(tmp_path_factory, tiny_wavlm):
    home = tmp_path_factory.mktemp("measured")
    write_json_lines(home / "texts.jsonl", TEXTS)
    (home / "wavs").mkdir()
    for name in ("john.flac", "wavs/007.flac"):  # and NA has no recording
        shutil.copy(VOICES / "john.flac", home / name)
    return SimpleNamespace(home=home, folder=staged_round(home, ROUND.format(wavlm=tiny_wavlm)))


@pytest.fixture
def copy(measured, tmp_path):
    return RoundFolder(shutil.copytree(measured.folder.root, tmp_path / "copy"))


def test_oscillatts_takes_a_texts_reference_voice(measured):
    rows = table(measured.folder, "measurements")
    voice = rows.query("measure == 'resemblyzer' and quantity == 'speaker_similarity'")
    assert set(voice["text_id"]) == {"007"}
    to_john = voice.set_index("system")["value"]
    assert to_john["studio"] == pytest.approx(1, abs=1e-3)
    assert to_john["oscillatts"] > to_john["piper"] + 0.15


def test_each_output_is_measured_against_its_own_texts_reference(measured):
    rows, outputs = (table(measured.folder, name) for name in ("measurements", "outputs"))
    compared = rows[rows["measure"].isin(["dtw", "wavlm"])]
    assert set(compared["system"]) == {"oscillatts", "studio", "blockflow"}
    pipers = outputs.query("system == 'piper'").set_index("text_id")["sha256"]
    assert compared["reference_sha256"].tolist() == compared["text_id"].map(pipers).tolist()


def test_a_failed_output_has_no_value_and_the_mean_says_so(measured):
    missing = table(measured.folder, "measurements").query("system == 'studio' and text_id == 'NA'")
    assert missing["value"].isna().all()
    assert set(missing["reason"]) == {"it is empty or silent"}
    means = table(measured.folder, "measures").set_index(["system", "quantity"])
    assert means.loc[[("studio", "mcd")], ["outputs", "measured"]].to_numpy().tolist() == [[2, 1]]
    page = measured.folder.report.read_text()
    assert f"{means.loc[[('studio', 'mcd')], 'value'].item():.3f} (1)" in page
    assert "predicted mos" in page


def test_only_an_output_whose_reference_changed_is_measured_again(measured):
    plan, store = Plan.load(measured.folder.plan), Store.of(measured.home / "results")
    outputs = read_rows(measured.folder.table("outputs"), Output)
    assert measure(plan, "dtw", outputs, measured.folder, store, 1)[1] == "6 outputs, 6 reused"
    changed = [
        each.model_copy(update={"sha256": outputs[0].sha256, "wav": outputs[0].wav})
        if (each.system, each.text_id) == ("piper", "NA")
        else each
        for each in outputs
    ]
    assert measure(plan, "dtw", changed, measured.folder, store, 1)[1] == "6 outputs, 4 reused"


def test_the_tcdbi_analysis_compares_each_routes_similarity(measured, tmp_path):
    script = ROOT / "workflow" / "rounds" / "tcdbi.py"
    succeeded(
        run_command([sys.executable, script, measured.folder.root, tmp_path / "similarity.csv"])
    )
    rows = pd.read_csv(tmp_path / "similarity.csv").query("measure == 'resemblyzer'")
    assert rows["route"].tolist() == ["fixed32", "fixed16"]
    gap = rows["similarity"].diff().iloc[1]
    assert rows["difference"].tolist() == pytest.approx([0, gap], abs=1e-5)
    assert gap


@pytest.mark.parametrize(
    ("forge", "finding"),
    [
        (
            lambda copy: set_cells(copy, "measurements", MCD, value=0.1),
            "tables/measures.parquet, row",
        ),
        (
            lambda copy: set_cells(copy, "measurements", MCD, reference_sha256="0" * 64),
            "its reference",
        ),
        (
            lambda copy: edit_rows(copy, "measurements", MCD, lambda row: []),
            "mcd: planned but missing",
        ),
        (lambda copy: copy.table("measurements").unlink(), "measurements.parquet: missing"),
    ],
)
def test_the_audit_finds_a_forged_measurement(copy, forge, finding):
    forge(copy)
    rehash(copy)
    assert_found(copy, finding)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("dtw", r"r.yaml:4: .*write \{name: dtw, against:"),
        ("{name: dtw, against: pipr}", "r.yaml:4: .*did you mean 'piper'"),
        ("mcd", "r.yaml:4: .*choose from dtw, wavlm"),
        ("resemblyzer", "no voice to compare with"),
        (
            "{name: wavlm, model: facebook/wav2vec2-base-960h, against: piper}",
            "not a WavLM trained",
        ),
    ],
)
def test_a_measure_that_cannot_work_is_refused(tmp_path, entry, message):
    (tmp_path / "r.yaml").write_text(
        f"texts: english\nsystems: piper\nasrs: wav2vec2\nmeasures: [{entry}]"
    )
    with pytest.raises(InputError, match=message):
        Plan.make(freeze_round(tmp_path / "r.yaml", tmp_path), "run")


def test_the_ablation_trains_its_arms_once_and_compares_them(tmp_path):
    write_json_lines(tmp_path / "texts.jsonl", [TEXTS[1], {"text": "Ask again."}])
    (tmp_path / "dict").mkdir()
    (tmp_path / "dict" / "data.verb").write_text(WORDNET)
    arm = "{extends: oscilla-decoder, wordnet: dict, sentences: 4, epochs: [40, 0]}"
    (tmp_path / "arm.yaml").write_text(arm)
    # The shipped analysis, with fewer repeats.
    for file in (ROOT / "workflow" / "rounds").glob("oscilla*"):
        fewer = (
            file.read_text().replace("32, 2000,", "32, 40,").replace("REPEATS = 40", "REPEATS = 2")
        )
        (tmp_path / file.name).write_text(fewer)
    analysis = run_round(tmp_path, ABLATION).analysis / "oscilla"

    mcd = pd.read_csv(analysis / "ablation.csv").query("quantity == 'mcd'")
    assert mcd[["activation", "beside_oscilla"]].to_numpy().tolist() == [
        ["oscilla", "tie"],
        ["relu", "worse"],
    ]
    alphas = pd.read_csv(analysis / "alphas.csv")
    assert (set(alphas["system"]), len(alphas)) == ({"a"}, 6)
    assert (alphas["alpha"] != 1).any()
    memory = pd.read_csv(analysis / "decoder_costs.csv").set_index(["work", "activation"])[
        "peak_mb"
    ]
    assert memory["learning", "oscilla"] > memory["learning", "relu"] > memory["speaking", "relu"]

    def awaits_training():
        trained = freeze_round(tmp_path / "r.yaml", tmp_path / "results").round.trained()
        return [name for name, system in trained.items() if not system.weights.exists()]

    assert awaits_training() == []
    (tmp_path / "arm.yaml").write_text(arm.replace("40", "41"))
    assert awaits_training() == ["a"]
    (tmp_path / "dict" / "data.verb").write_text(WORDNET + '"one more example"')
    assert awaits_training() == ["a", "b"]
