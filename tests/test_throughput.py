"""Batches and shards, which must change the seconds and nothing else."""

import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from readback.errors import InputError
from readback.judge.summaries import summarise
from readback.plan.check import check_machine, freeze_round
from readback.plan.plan import Plan
from readback.shard import Shard
from readback.store.folder import RoundFolder
from readback.store.tables import Tables
from readback.worker.process import Worker, WorkerError
from readback.workflow.resources import Layout
from readback.workflow.work import Work
from support import generated, readback, refused, staged_round, succeeded, table, write_json_lines

TEXTS = [
    "Good night.",
    "The ferry leaves at noon, so bring a coat.",
    "Ask again.",
    "Rain fell all day, and the river rose.",
    "Close the door, please.",
]
ROUND = """\
texts: t.jsonl
systems: [talker, {name: piper, routes: whole}]
routes: [{name: low, cap: 20, fallback: {cap: 192}}, {name: pieces, rule: punctuation}]
timing: throughput
batch: 3
asrs: wav2vec2
"""
FAST = "\ntiming: throughput"


def with_texts(home, texts=TEXTS):
    rows = [{"id": f"t{number}", "text": text} for number, text in enumerate(texts)]
    write_json_lines(home / "t.jsonl", rows)
    return home


@pytest.fixture(scope="module")
def by_cores(tmp_path_factory):
    home = with_texts(tmp_path_factory.mktemp("throughput"))
    unsharded = staged_round(home, ROUND)
    run = succeeded(readback("run", "r.yaml", "--cores", 2, "--out", "sharded", cwd=home))
    assert "generate talker (2 of 2)" in run.stderr
    return [unsharded, RoundFolder(home / "sharded" / "r")]


def test_shards_change_no_row(by_cores):
    for name in ("outputs", "transcripts", "scores", "findings"):
        assert table(by_cores[0], name).equals(table(by_cores[1], name))
    made = ["text_id", "route", "piece", "attempt", "cause", "used", "sha256", "batch_size"]
    one, two = (table(each, "requests")[made] for each in by_cores)
    assert one.equals(two) and "fallback" in set(one["cause"])


def test_only_measured_seconds_are_reported(by_cores):
    requests, costs = table(by_cores[1], "requests"), table(by_cores[1], "costs")
    talker, piper = (requests[requests["system"] == name] for name in ("talker", "piper"))
    assert talker["generate_seconds"].isna().all() and talker["batch_size"].max() == 3
    assert piper["generate_seconds"].notna().all() and piper["batch_size"].isna().all()
    batches = talker.drop_duplicates(["route", "batch_seconds"]).groupby("route")["batch_seconds"]
    ours = costs[costs["system"] == "talker"].set_index("route")
    assert dict(ours["generate_seconds"]) == pytest.approx(dict(batches.sum()), abs=1e-5)
    assert ours["first_piece_seconds"].isna().all() and set(costs["timing"]) == {"throughput"}
    assert "generate_seconds" not in set(table(by_cores[1], "paired")["quantity"])


def test_seconds_from_unlike_machines_are_not_added(by_cores):
    tables = Tables.read(by_cores[1])
    tables.requests[-1] = tables.requests[-1].model_copy(update={"hardware": "another"})
    costs = summarise(Plan.load(by_cores[1].plan), tables)["costs"].to_pylist()
    assert [row["generate_seconds"] is None for row in costs] == [False, False, True]
    assert costs[-1]["hardware"].endswith(" and another")


@pytest.mark.parametrize("system", ["talker", "{name: blockflow, routes: fixed32}"])
def test_a_request_draws_the_same_in_a_batch_as_alone(tmp_path, system):
    content = f"texts: t.jsonl\nsystems: [{system}]"
    alone, together = (generated(with_texts(tmp_path), content + mode) for mode in ("", FAST))
    assert [each.tokens for each in together] == [each.tokens for each in alone]
    assert len({each.steps for each in alone}) > 2
    assert not any(each.reused for each in together)


def test_a_changed_text_redoes_its_batch_and_no_other(tmp_path):
    content = f"texts: t.jsonl\nsystems: talker\nbatch: 3{FAST}"
    generated(with_texts(tmp_path), content)
    again = generated(with_texts(tmp_path, ["Good day.", *TEXTS[1:]]), content)
    assert [each.reused for each in again] == [False, True, False, True, True]


def failing(monkeypatch, error, fails):
    """The sizes of the batches that are asked for."""
    ask, sizes = Worker.ask, []

    def ask_or_fail(worker, fields, *others):
        texts = [each["text"] for each in fields.get("prompts", ())]
        sizes.append(len(texts))
        if fails(texts):
            worker.close()
            raise WorkerError(error)
        return ask(worker, fields, *others)

    monkeypatch.setattr(Worker, "ask", ask_or_fail)
    return sizes


def test_batches_shrink_when_memory_runs_out(tmp_path, monkeypatch):
    sizes = failing(monkeypatch, "CUDA out of memory.", lambda texts: len(texts) > 2)
    with_texts(tmp_path, [*TEXTS, "Yes.", "No.", "Maybe."])
    requests = generated(tmp_path, f"texts: t.jsonl\nsystems: talker\nbatch: 4{FAST}")
    assert {(each.stop, each.batch_size) for each in requests} == {("EOS", 2)}
    assert sizes.count(4) == 1


def test_a_text_that_fails_its_batch_costs_only_itself(tmp_path, monkeypatch):
    failing(monkeypatch, "ValueError", lambda texts: TEXTS[1] in texts)
    requests = generated(with_texts(tmp_path, TEXTS[:2]), f"texts: t.jsonl\nsystems: talker{FAST}")
    assert [each.reason for each in requests] == [None, "error: ValueError"]


def test_a_batch_needs_throughput_and_a_profile_must_exist(tmp_path):
    (with_texts(tmp_path) / "r.yaml").write_text("texts: t.jsonl\nsystems: talker\nbatch: 4")
    assert "`batch` needs `timing: throughput`" in refused(readback("run", "r.yaml", cwd=tmp_path))
    assert "neither `slurm`" in refused(readback("run", "r.yaml", "--profile", "x", cwd=tmp_path))


@given(st.lists(st.integers(0, 1000)), st.integers(1, 9))
def test_shards_take_everything_once_and_about_equally(sizes, count):
    sizes = {str(key): size for key, size in enumerate(sizes)}
    taken = [Shard(number, count).take(sizes) for number in range(1, count + 1)]
    assert sorted(key for each in taken for key in each) == sorted(sizes)
    loads = [sum(sizes[key] + 1 for key in each) for each in taken]
    assert max(loads) - min(loads) <= max(sizes.values(), default=0) + 1


def test_a_run_that_resumes_on_other_cores_reads_one_whole_set(tmp_path):
    work = Work(tmp_path, "r", "0")
    for shard in ("1-of-2", "2-of-2", "1-of-3", "3-of-3"):
        work.shard("requests", "s", shard).parent.mkdir(parents=True, exist_ok=True)
        work.shard("requests", "s", shard).touch()
    assert [each.stem for each in work.shards("requests", "s")] == ["1-of-2", "2-of-2"]
    work.shard("requests", "s", "1-of-1").touch()
    os.utime(work.shard("requests", "s", "1-of-1"), (2**31, 2**31))
    assert [each.stem for each in work.shards("requests", "s")] == ["1-of-1"]


def test_a_machine_without_a_gpu_can_plan_a_job_for_each_of_several(tmp_path, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    systems = "[{name: talker, device: cuda}, piper]"
    (tmp_path / "r.yaml").write_text(f"texts: heldout\nsystems: {systems}{FAST}")
    frozen = freeze_round(tmp_path / "r.yaml", tmp_path)
    shards = Layout(frozen, cpus=2, gpus=3).shards
    assert [len(shards(model)) for model in frozen.models()] == [3, 2, 2, 2]
    check_machine(frozen, runs_here=False)
    assert frozen.stamp()
    with pytest.raises(InputError, match="needs a CUDA GPU"):
        check_machine(frozen, runs_here=True)


HOLDS_A_GPU = """
import os
from readback.workflow.gpus import own_gpu
with own_gpu():
    print(os.environ["CUDA_VISIBLE_DEVICES"], flush=True)
    input()
"""


def test_each_job_has_its_own_gpu_and_a_killed_one_frees_it(tmp_path):
    def job():
        settings = {"CUDA_VISIBLE_DEVICES": "2,5", "XDG_CACHE_HOME": str(tmp_path)}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        return subprocess.Popen(
            [sys.executable, "-c", HOLDS_A_GPU], env=os.environ | settings, **pipes
        )

    with job() as first, job() as second:
        held = [each.stdout.readline() for each in (first, second)]
        assert sorted(held) == ["2\n", "5\n"]
        with job() as third:
            second.kill()
            assert third.stdout.readline() == held[1]
