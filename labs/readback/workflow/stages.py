"""What each rule does: it reads a stage's inputs, calls it, and writes its outputs.

Each stage imports its own code, so that no job pays for another's libraries.
"""

import shutil
from importlib.metadata import version
from pathlib import Path

from pydantic import TypeAdapter

from readback.files import write_atomically
from readback.plan.check import freeze_round
from readback.plan.plan import Plan
from readback.progress import say
from readback.store.folder import RoundFolder
from readback.store.records import (
    FindingRow,
    Joined,
    Measurement,
    Output,
    Request,
    Score,
    Transcript,
)
from readback.store.tables import Tables, read_rows, write_rows
from readback.strategy import Strategy
from readback.workflow.job import Job

_STRATEGIES = TypeAdapter(dict[str, Strategy])  # by route


def freeze(job: Job) -> None:
    frozen = freeze_round(Path(job.subject), job.work.results)
    built = job.work.built
    job.run_name()  # before jobs that run side by side could each make one
    for name, path in frozen.code_files().items():
        write_atomically(built.code / name, path.read_bytes())
    if frozen.round.reproduces:
        earlier = RoundFolder(frozen.round.reproduces)
        write_atomically(built.earlier.manifest, earlier.manifest.read_bytes())
        write_atomically(built.earlier.table("outputs"), earlier.table("outputs").read_bytes())
    write_atomically(job.work.frozen, frozen.model_dump_json().encode())


def train(job: Job) -> None:
    system = job.frozen().round.trained()[job.subject]
    if not (system.recipe and system.weights) or job.store.holds_trained(system.weights):
        return
    import torch
    from filelock import FileLock

    from readback.train.train import train

    torch.set_num_threads(job.threads)
    say(f"train {job.subject}")
    # Another system or round may have the same recipe; the second finds its checkpoints finished.
    with FileLock(system.weights.with_suffix(".lock")):
        train(system.recipe, system.weights.parents[1])
        job.store.note_trained(system.weights)


def calibrate(job: Job) -> None:
    from readback.speak.calibration import calibrate

    strategies = calibrate(job.frozen(), job.subject, job.run_name(), job.store, job.threads)
    write_atomically(job.work.calibration(job.subject), _STRATEGIES.dump_json(strategies))


def plan(job: Job) -> None:
    frozen = job.frozen()
    calibrated = {
        name: _STRATEGIES.validate_json(job.work.calibration(name).read_bytes())
        for name in frozen.round.calibrated()
    }
    made = Plan.make(frozen, job.run_name(), calibrated)
    write_atomically(job.work.built.plan, made.model_dump_json(indent=1).encode() + b"\n")
    say(f"plan {made.round.id}: {len(made.texts)} texts, {sum(1 for _ in made.outputs())} outputs")


def generate(job: Job) -> None:
    from readback.speak.generate import generate

    requests = generate(job.planned(), job.subject, job.store, job.threads, job.shard)
    write_rows(job.part_of("requests"), requests, Request)
    job.say("generate", f"{len(requests)} requests, {sum(each.reused for each in requests)} reused")


def join(job: Job) -> None:
    from readback.speak.join import join

    work, planned = job.work, job.planned()
    requests = job.gathered(
        "requests", Request, planned.system_identities, planned, "piece", "attempt"
    )
    outputs = join(planned, requests, job.store)
    shutil.rmtree(work.built.audio, ignore_errors=True)  # an earlier try may have had other audio
    # Copies, not links: an edit in a round's folder must not reach the store or other rounds.
    for wav, sha256 in {each.wav: each.sha256 for each in (*requests, *outputs)}.items():
        write_atomically(work.built.root / wav, job.store.wav(sha256).read_bytes())
    write_rows(work.built.table("requests"), requests, Request)
    write_rows(work.joined, outputs, Joined)


def transcribe(job: Job) -> None:
    from readback.listen.transcribe import transcribe

    outputs = read_rows(job.work.joined, Joined)
    transcripts, reused = transcribe(
        job.planned(), job.subject, outputs, job.work.built, job.store, job.threads, job.shard
    )
    write_rows(job.part_of("transcripts"), transcripts, Transcript)
    job.say("transcribe", f"{len(transcripts)} outputs, {reused} reused")


def measure(job: Job) -> None:
    from readback.measure.measure import measure

    outputs = read_rows(job.work.joined, Joined)
    measurements, counts = measure(
        job.planned(), job.subject, outputs, job.work.built, job.store, job.threads, job.shard
    )
    write_rows(job.part_of("measurements"), measurements, Measurement)
    job.say("measure", counts)


def score(job: Job) -> None:
    from readback.judge.scoring import judge_outputs, score_transcripts

    work, planned = job.work, job.planned()
    transcripts = job.gathered("transcripts", Transcript, planned.asrs(), planned)
    scores = score_transcripts(planned, transcripts)
    requests = read_rows(work.built.table("requests"), Request)
    write_rows(work.built.table("transcripts"), transcripts, Transcript)
    write_rows(work.built.table("scores"), scores, Score)
    if measures := planned.measures():
        measurements = job.gathered("measurements", Measurement, measures, planned)
        write_rows(work.built.table("measurements"), measurements, Measurement)
    outputs, findings = judge_outputs(
        planned, read_rows(work.joined, Joined), requests, transcripts
    )
    write_rows(work.built.table("findings"), findings, FindingRow)
    write_rows(work.built.table("outputs"), outputs, Output)


def tables(job: Job) -> None:
    from readback.judge.summaries import summarise
    from readback.store.summary_files import write_summary

    for name, table in summarise(job.planned(), Tables.read(job.work.built)).items():
        write_summary(job.work.built, name, table)


def report(job: Job) -> None:
    from readback.report.page import render

    write_atomically(job.work.built.report, render(job.planned(), job.work.built).encode())


def notebook(job: Job) -> None:
    from readback.report.notebook import run_notebook

    run_notebook(job.work.built)


def seal(job: Job) -> None:
    from readback.judge.outcomes import OUTCOME_RULES
    from readback.score.rules import RULES
    from readback.speak.request import has_failed
    from readback.store.manifest import Manifest, seal

    planned = job.planned()
    requests = read_rows(job.work.built.table("requests"), Request)
    # An error may pass, and a system that states no revision may change: a rerun asks again.
    should_retry = any(request.used and has_failed(request) for request in requests) or any(
        entrant.system.reuse == "to resume" for entrant in planned.round.systems
    )
    manifest = Manifest(
        id=planned.round.id,
        readback=version("readback"),
        scoring_rules={name: RULES[name].version for name in planned.round.rules},
        outcome_rules=OUTCOME_RULES,
        inputs=None if should_retry else planned.inputs,
    )
    seal(job.work.built, manifest, job.work.sealed)
    job.work.receipt.touch()


def finish(job: Job) -> None:
    from readback.workflow.finish import finish

    finish(job.work)


STAGES = {
    each.__name__: each
    for each in (
        freeze,
        train,
        calibrate,
        plan,
        generate,
        join,
        transcribe,
        measure,
        score,
        tables,
        report,
        notebook,
        seal,
        finish,
    )
}
