import json
import shutil
import sys

import pyarrow as pa
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pyarrow import parquet

from readback.audio import Audio
from readback.audit.audit import audit
from readback.files import file_sha256
from readback.judge.scoring import judge_outputs, score_transcripts
from readback.judge.summaries import summarise
from readback.plan.plan import Plan
from readback.store.manifest import hash_files, round_digest
from readback.store.records import FindingRow, Output, Score, wav_path
from readback.store.summary_files import write_summary
from readback.store.tables import Tables, write_rows
from support import readback, refused, run_command, succeeded

WHOLE = {"text_id": "007", "system": "talker", "route": "whole768"}
CAPPED = WHOLE | {"route": "whole24"}
PIECES = WHOLE | {"route": "segment192"}


def edit_json(path, change):
    content = json.loads(path.read_bytes())
    change(content)
    path.write_text(json.dumps(content))


def rehash(folder):
    """What a forger would do last."""
    edit_json(
        folder.manifest, lambda manifest: manifest.update(files=hash_files(folder.contents()))
    )


def row_of(folder, name, where):
    return next(
        row
        for row in parquet.read_table(folder.table(name)).to_pylist()
        if where.items() <= row.items()
    )


def edit_rows(folder, name, where, change):
    """`change` gives the rows that replace each row that matches."""
    table = parquet.read_table(folder.table(name))
    rows = [
        new
        for row in table.to_pylist()
        for new in (change(row) if where.items() <= row.items() else [row])
    ]
    assert rows != table.to_pylist()
    parquet.write_table(pa.Table.from_pylist(rows, table.schema), folder.table(name))


def set_cells(folder, name, where, **cells):
    edit_rows(folder, name, where, lambda row: [row | cells])


def assert_found(folder, *parts):
    findings = audit(folder.root).findings
    assert any(all(part in finding for part in parts) for finding in findings), findings


def test_a_copy_elsewhere_is_sound_without_torch_models_or_network(small_round, copy, tmp_path):
    check = (
        "import atexit, sys; from readback.cli import main; "
        "atexit.register(lambda: print('torch' in sys.modules)); main()"
    )
    digest = round_digest(small_round.folder)
    run = run_command(
        [sys.executable, "-c", check, "audit", copy.root, "--expect", digest],
        env={"HOME": str(tmp_path), "HF_HUB_OFFLINE": "1"},
    )
    assert f"Digest: {digest}\nChecked by hash only: transcripts" in succeeded(run).stdout
    assert run.stdout.endswith("False\n")


def test_exit_statuses(copy, tmp_path):
    assert "not a round's folder" in refused(readback("audit", tmp_path))
    unexpected = readback("audit", copy.root, "--expect", "0" * 64)
    assert (unexpected.returncode, "not the expected" in unexpected.stdout) == (1, True)
    edit_json(copy.manifest, lambda manifest: manifest.update(format=2))
    assert "format 2 needs a newer Readback" in refused(readback("audit", copy.root))


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(data=st.data())
def test_any_flipped_bit_is_named(copy, data):
    kind = data.draw(st.sampled_from(["audio/", "tables/", "code/", "plan.json", "report.html"]))
    name = data.draw(st.sampled_from([name for name in copy.contents() if name.startswith(kind)]))
    original = (copy.root / name).read_bytes()
    damaged = bytearray(original)
    damaged[int(data.draw(st.floats(0, 1)) * (len(original) - 1))] ^= 1 << data.draw(
        st.integers(0, 7)
    )
    (copy.root / name).write_bytes(damaged)
    try:
        assert_found(copy, f"{name}: changed")
    finally:
        (copy.root / name).write_bytes(original)


@pytest.mark.parametrize(
    "name",
    [
        "manifest.json",
        "plan.json",
        "report.html",
        "notebook.ipynb",
        "tables/findings.parquet",
        "tables/scores.parquet",
        "tables/costs.csv",
        "code/Snakefile",
    ],
)
def test_a_missing_file(copy, name):
    (copy.root / name).unlink()
    assert_found(copy, f"{name}: missing")
    if name != "manifest.json":
        rehash(copy)
        assert_found(copy, name)


@pytest.mark.parametrize(
    "name", ["notes.txt", "audio/better.wav", "tables/best.csv", "code/extra.py"]
)
def test_an_added_file(copy, name):
    (copy.root / name).write_text("x")
    assert_found(copy, f"{name}: added")
    rehash(copy)
    assert_found(copy, name)


def test_nothing_outside_the_folder_stands_in_for_its_audio(copy, tmp_path):
    wav = row_of(copy, "outputs", PIECES)["wav"]
    outside = shutil.move(copy.root / wav, tmp_path / "outside.wav")
    (copy.root / wav).symlink_to(outside)
    assert_found(copy, f"{wav}: a link")
    (copy.root / wav).unlink()
    set_cells(copy, "outputs", PIECES, wav="../outside.wav")
    rehash(copy)
    assert_found(copy, "route segment192", "../outside.wav is missing")


def test_a_files_name_cannot_be_a_script_for_the_report_to_link_to(copy):
    shutil.copy(copy.root / row_of(copy, "outputs", WHOLE)["wav"], copy.root / "javascript:0.wav")
    set_cells(copy, "outputs", WHOLE, wav="javascript:0.wav")
    rehash(copy)
    assert_found(copy, "javascript:0.wav is not named by the row's hash")


def test_a_halved_wav_fails_on_hash_and_sample_count(copy):
    wav = copy.root / row_of(copy, "outputs", WHOLE)["wav"]
    wav.write_bytes(wav.read_bytes()[: wav.stat().st_size // 2])
    rehash(copy)
    assert_found(copy, "route whole768", wav.name, "the row's hash")
    assert_found(copy, "route whole768", wav.name, "samples at")


def test_one_changed_sample_breaks_the_join(copy):
    wav = copy.root / row_of(copy, "outputs", PIECES)["wav"]
    audio = Audio.read(wav)
    audio.samples[1000] ^= 1
    wav.write_bytes(audio.wav())
    renamed = wav.rename(copy.root / wav_path(file_sha256(wav)))
    set_cells(copy, "outputs", PIECES, sha256=file_sha256(renamed), wav=copy.name_of(renamed))
    rehash(copy)
    assert_found(copy, "text 007, system talker, route segment192", "not its pieces joined")


@pytest.mark.parametrize("table", ["requests", "outputs", "transcripts", "scores"])
@pytest.mark.parametrize("times", [0, 2])
def test_a_dropped_or_doubled_row(copy, table, times):
    edit_rows(copy, table, CAPPED, lambda row: [row] * times)
    rehash(copy)
    assert_found(copy, f"tables/{table}.parquet: text 007, system talker, route whole24")


@pytest.mark.parametrize(
    ("table", "where", "cells", "finding"),
    [
        (
            "requests",
            CAPPED,
            {"stop": "EOS"},
            "piece 0: its stop is EOS, but its tokens and cap give CAP_WITHOUT_EOS",
        ),
        ("requests", WHOLE, {"stop": "UNKNOWN"}, "its tokens and cap give EOS"),
        ("requests", CAPPED, {"cap": 768}, "its cap is 768"),
        ("requests", CAPPED, {"steps": 20}, "20 steps, but 24 tokens"),
        ("requests", CAPPED, {"tokens": [4096] * 24, "stop": "EOS"}, "past EOS"),
        ("requests", PIECES | {"piece": 1}, {"text": "so bring a coat."}, "do not cover the text"),
        ("requests", PIECES | {"piece": 1}, {"used": False}, "do not cover the text"),
        ("requests", WHOLE, {"samples": 5}, "samples at"),
        (
            "outputs",
            CAPPED,
            {"outcome": "complete"},
            "outcome is 'complete', but recomputes as 'capped'",
        ),
        ("outputs", CAPPED, {"stop": "EOS"}, "stop is 'EOS'"),
        ("outputs", CAPPED, {"role": "regression"}, "role"),
        ("outputs", WHOLE, {"tail_seconds": 1.5}, "tail_seconds"),
        ("outputs", WHOLE, {"tail_seconds": 9, "pauses": []}, "tail_seconds"),
        ("transcripts", WHOLE, {"word_spans": []}, "but 0 times"),
        ("transcripts", WHOLE, {"heard_seconds": 1.0}, "heard 1.0 s"),
        (
            "scores",
            CAPPED | {"asr": "wav2vec2", "rules": "numbers"},
            {"d": 0},
            "ASR wav2vec2, rules numbers: d is 0",
        ),
    ],
)
def test_an_edited_row_is_named_though_the_hashes_were_recomputed(
    copy, table, where, cells, finding
):
    set_cells(copy, table, where, **cells)
    rehash(copy)
    assert_found(
        copy, f"tables/{table}.parquet: text 007, system talker, route {where['route']}", finding
    )


def test_an_impossible_value_is_named_by_row(copy):
    set_cells(copy, "requests", CAPPED, stop="FINE")
    rehash(copy)
    assert_found(copy, "tables/requests.parquet, row 4: stop")


def test_an_edited_summary(copy):
    set_cells(copy, "errors", {"route": "whole24", "asr": "wav2vec2"}, rate=0.01)
    costs = copy.table("costs", ".csv")
    costs.write_bytes(costs.read_bytes().replace(b"whole24,2", b"whole24,1"))
    rehash(copy)
    assert_found(copy, "tables/errors.parquet, row 4: rate is 0.01")
    assert_found(copy, "tables/costs.csv")


def test_an_edited_snapshot(copy):
    name = "readback/speak/stops.py"
    (copy.code / name).write_text("# other code")
    rehash(copy)
    assert_found(copy, f"code/{name}: not the code that the plan names")
    edit_json(copy.plan, lambda plan: plan["code"].update({name: file_sha256(copy.code / name)}))
    rehash(copy)
    assert_found(copy, f"code/{name}: not the code that ran talker")


def test_only_relistening_exposes_a_thorough_forgery(copy):
    plan = Plan.load(copy.plan)
    spans = row_of(copy, "transcripts", WHOLE | {"asr": "wav2vec2"})["word_spans"]
    late = [[start + 0.5, end + 0.5] for start, end in spans]
    set_cells(copy, "transcripts", CAPPED | {"asr": "whisper-tiny"}, text=plan.texts[0].text)
    set_cells(copy, "transcripts", WHOLE | {"asr": "wav2vec2"}, word_spans=late)
    tables = Tables.read(copy)
    scores = score_transcripts(plan, tables.transcripts)
    write_rows(copy.table("scores"), scores, Score)
    outputs, findings = judge_outputs(plan, tables.outputs, tables.requests, tables.transcripts)
    write_rows(copy.table("outputs"), outputs, Output)
    write_rows(copy.table("findings"), findings, FindingRow)
    for name, table in summarise(plan, Tables.read(copy)).items():
        write_summary(copy, name, table)
    rehash(copy)
    assert audit(copy.root).findings == []
    run = readback("audit", copy.root, "--relisten", 100)
    assert run.returncode == 1
    assert run.stdout.startswith(
        "tables/transcripts.parquet: text 007, system talker, route whole24, "
        "seed 1, ASR whisper-tiny"
    )
    assert "whole768, seed 1, ASR wav2vec2: its words are not at their times" in run.stdout
    assert "NOT SOUND, 2 findings\n" in run.stdout
