import json
import re
import shutil

import pandas as pd
import pytest

from readback.store.folder import RoundFolder
from readback.store.manifest import round_digest
from readback.workflow.targets import Target
from support import (
    ROOT,
    readback,
    refused,
    run_module,
    staged_round,
    succeeded,
    table,
    write_json_lines,
)
from test_audit import assert_found, rehash, set_cells

KEY = ["text_id", "system", "route", "seed"]


@pytest.fixture
def home(small_round, tmp_path):
    """The small round with its store, to run more rounds beside."""
    return shutil.copytree(small_round.home, tmp_path / "home")


def test_the_four_tables(small_round):
    designed = {
        "requests": "piece attempt used reused text stop reason steps cap "
        "tokens generate_seconds wav sha256",
        "outputs": "language role wav sha256 samples sample_rate outcome",
        "transcripts": "asr text heard_seconds hit_cap",
        "scores": "asr rules n s d i",
    }
    tables = {name: table(small_round.folder, name) for name in designed}
    for name, columns in designed.items():
        assert {*KEY, *columns.split()} <= set(tables[name])
    assert [len(tables[name]) for name in ("outputs", "transcripts", "scores")] == [12, 24, 96]
    ferry = tables["outputs"].query("text_id == '007'")
    assert list(zip(ferry["route"], ferry["stop"], ferry["outcome"], strict=True)) == [
        ("whole768", "EOS", "complete"),
        ("whole24", "CAP_WITHOUT_EOS", "capped"),
        ("segment192", "EOS", "complete"),
        ("whole", "FIXED_LENGTH", "complete"),
    ]


def test_a_group_of_texts_has_its_own_error_rates(small_round):
    groups, per_text = (table(small_round.folder, name) for name in ("groups", "per_text"))
    ferry = per_text.query("text_id == '007' and rules == 'spoken'")
    assert set(groups["group"]) == {"=travel"}
    assert groups["value"].tolist() == ferry["rate"].tolist()


def transcribed(run):
    """The outputs that all its shards heard, and how many of them were reused."""
    shards = re.findall(r"> transcribe .*: (\d+) outputs, (\d+) reused", run.stderr)
    return [sum(map(int, column)) for column in zip(*shards, strict=True)]


def test_the_run_shows_progress_and_ends_with_its_summary_and_report(small_round):
    assert transcribed(small_round.run)[0] == 24
    assert "whole24" in small_round.run.stdout
    assert small_round.run.stdout.endswith(f"Report: {small_round.folder.report}\n")


def test_a_second_run_only_audits(small_round):
    digest = round_digest(small_round.folder)
    again = succeeded(
        readback("run", small_round.home / "small.yaml", "--out", small_round.home / "results")
    )
    assert (again.stdout, again.stderr) == (small_round.run.stdout, "")
    assert round_digest(small_round.folder) == digest


def test_a_changed_round_redoes_only_new_work_and_keeps_the_earlier_result(home):
    folder = RoundFolder(home / "results" / "small")
    digest, before = round_digest(folder), table(folder, "requests")
    content = (home / "small.yaml").read_text()
    (home / "small.yaml").write_text(content.replace("[whole768,", "[{name: renamed, cap: 768},"))
    run = succeeded(readback("run", "small.yaml", cwd=home))
    after = table(folder, "requests")
    assert after["reused"].all()
    assert after["generate_seconds"].equals(before["generate_seconds"])
    assert transcribed(run) == [24, 24]
    assert round_digest(RoundFolder(home / "results" / f"small@{digest[:12]}")) == digest


def test_reproducing_generates_afresh_and_equal_seeds_give_equal_hashes(home):
    content = (home / "small.yaml").read_text().replace("id: small", "id: again\nreproduces: small")
    (home / "again.yaml").write_text(content)
    run = succeeded(readback("run", "again.yaml", cwd=home))
    folder = RoundFolder(home / "results" / "again")
    assert "12 of 12 outputs equal those of round" in run.stdout
    assert not table(folder, "requests")["reused"].any()

    set_cells(folder, "reproduction", {"route": "whole24"}, earlier_sha256="0" * 64)
    rehash(folder)
    assert_found(folder, "tables/reproduction.parquet, row 4: earlier_sha256")
    set_cells(folder.earlier, "outputs", {"route": "whole24"}, sha256="0" * 64)
    rehash(folder)
    assert_found(folder, "earlier/tables/outputs.parquet: not the table that round")


def test_plain_snakemake_runs_a_round_with_its_own_rules_and_audits(home):
    for suffix in (".smk", ".py"):
        shutil.copy(ROOT / "workflow" / "rounds" / f"heldout{suffix}", home / f"mine{suffix}")
    (home / "own.yaml").write_text(
        "{texts: texts.jsonl, systems: piper, asrs: whisper-tiny, analysis: mine.smk}"
    )
    snakemake = ("snakemake", "--snakefile", ROOT / "Snakefile", "--cores", "all")
    run = succeeded(run_module(*snakemake, "--config", "round=own.yaml", cwd=home))
    assert "report.html, notebook.ipynb, analysis/" in run.stdout
    rates = pd.read_csv(home / "results" / "own" / "analysis" / "mine" / "speaking_rate.csv")
    assert 80 < rates["words_a_minute"].item() < 220
    assert succeeded(run_module(*snakemake, "audit", cwd=home)).stdout.count(": sound") == 2
    (home / "results" / "own" / "report.html").write_text("Flawless.")
    assert run_module(*snakemake, "audit", cwd=home).returncode == 1
    assert (
        "report.html: changed"
        in run_module(*snakemake, "--config", "round=own.yaml", cwd=home).stdout
    )


@pytest.mark.parametrize(("target", "systems"), [((), 2), (("heldout",), 4)])
def test_snakemake_knows_the_shipped_rounds(tmp_path, target, systems):
    run = run_module(
        "snakemake", *target, "--snakefile", ROOT / "Snakefile", "--dry-run", cwd=tmp_path
    )
    assert succeeded(run).stdout.count("rule generate:") == systems
    assert f"rounds/{(target or ['quickstart'])[0]}/" in run.stdout


def test_two_languages_with_a_voice_and_asrs_for_each(home, voice):
    # The English voice's weights under Mandarin phonemes: poor speech, but a real pipeline.
    (home / "zh.onnx").symlink_to(voice)
    description = json.loads(voice.with_suffix(".onnx.json").read_bytes())
    (home / "zh.onnx.json").write_text(
        json.dumps(description | {"espeak": {"voice": "cmn"}, "language": {"family": "zh"}})
    )
    write_json_lines(home / "zh.jsonl", [{"id": "第一章", "text": "雨停了，走吧。"}])
    folder = staged_round(
        home,
        "texts: [texts.jsonl, zh.jsonl]\n"
        "systems: [{name: piper, voice: {en: en_US-ljspeech-medium, zh: zh.onnx}}]\n"
        "asrs: {en: [whisper-tiny, wav2vec2], zh: [whisper-tiny]}",
    )
    assert table(folder, "errors").query("language == 'zh'")[["asr", "n"]].to_numpy().tolist() == [
        ["whisper-tiny", 5]
    ]
    assert "Chinese was heard by one family of ASR" in folder.report.read_text("utf-8")


def test_a_bad_round_ends_in_one_line_and_no_work(tmp_path):
    (tmp_path / "r.yaml").write_text("texts: chinese\nsystems: talker")
    run = readback("run", "r.yaml", cwd=tmp_path)
    assert run.stderr == refused(run) + "\n"
    assert "talker does not speak Chinese" in run.stderr
    assert "did you mean 'quickstart'" in refused(readback("run", "quikstart", cwd=tmp_path))


def test_a_users_own_folder_is_never_replaced(tmp_path):
    (tmp_path / "results" / "quickstart").mkdir(parents=True)
    assert "is not a sealed round" in refused(readback("run", "quickstart", cwd=tmp_path))


def test_a_round_that_is_running_turns_a_second_run_away(tmp_path):
    running = Target(ROOT / "config" / "rounds" / "quickstart.yaml", tmp_path)
    assert running.pending(runs_here=True)
    assert "already running" in refused(readback("run", "quickstart", "--out", tmp_path))
