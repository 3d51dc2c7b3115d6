import os
import shlex
import sys
from functools import cache
from pathlib import Path

import psutil
from snakemake.settings.types import DeploymentMethod

from readback.config.document import locate
from readback.config.load import analysis_of
from readback.errors import InputError, exit_on_input_error
from readback.shipped import environment_file, shipped
from readback.worker.runtime import UNDER_CONDA
from readback.workflow import lifeline
from readback.workflow.gpus import visible_gpus
from readback.workflow.resources import Layout, memory_mb
from readback.workflow.targets import Target
from readback.workflow.work import Work

RESULTS = Path(config.get("results", "results"))
WORK = Work(RESULTS, "{round}", "{stamp}")
# The stages run where Snakemake does, since this file needs Readback too.
PYTHON = sys.executable

lifeline.offer()
if DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method:
    os.environ[UNDER_CONDA] = "1"

GPUS = max(len(visible_gpus()), 1)
for resource, total in {"gpu": GPUS, "mem_mb": psutil.virtual_memory().total // 2**20}.items():
    if resource not in workflow.global_resources:
        workflow.register_resource(resource, total)


# The most jobs that one model's work is split into; `--set-scatter` changes it.
scattergather:
    cpu=workflow.cores,
    gpu=GPUS,


with exit_on_input_error():
    DEFAULT = Target(locate(str(config.get("round", "quickstart")), "rounds"), RESULTS)
    # A round is read only when it is asked for, since some name files that users must bring.
    NAMED = {} if "round" in config else shipped("rounds")
    ROUNDS = {id: Target(file, RESULTS) for id, file in NAMED.items()}
    ROUNDS[DEFAULT.round.id] = DEFAULT
    RULE_FILES = {id: analysis_of(each.file) for id, each in ROUNDS.items()}
# The rules that users can ask for by name, and each one's round.
TARGETS = {"round": DEFAULT.round.id} | {id: id for id in NAMED}
ANALYSES = {}  # a rule file, and the files that its rules add to a round


wildcard_constraints:
    round="[^/]+",
    stamp="[0-9a-f]+",
    system="[^/]+",
    asr="[^/]+",
    measure="[^/]+",
    shard=r"\d+-of-\d+",


def stage_command(round, stamp):
    arguments = [PYTHON, "-P", "-m", "readback.workflow", str(RESULTS), round, stamp]
    return shlex.join(arguments)


def stage(wildcards):
    return stage_command(wildcards.round, wildcards.stamp)


def model_of(wildcards):
    if name := wildcards.get("system"):
        return ROUNDS[wildcards.round].round.entrant(name).system
    if name := wildcards.get("asr"):
        return ROUNDS[wildcards.round].frozen.asrs()[name]
    if name := wildcards.get("measure"):
        return ROUNDS[wildcards.round].frozen.measures()[name]


def environment(wildcards):
    """For `--sdm conda`: that of the job's model, if its worker needs one of its own."""
    model = model_of(wildcards)
    if model and model.environment and not model.python:
        return environment_file(model.environment)


@cache
def layout(round):
    return Layout(
        ROUNDS[round].frozen, len(gather.cpu("{scatteritem}")), len(gather.gpu("{scatteritem}"))
    )


def speaking_threads(wildcards):
    return layout(wildcards.round).speaking_threads(model_of(wildcards), workflow.cores)


def hearing_threads(wildcards):
    return layout(wildcards.round).hearing_threads()


def slowest_first(wildcards):
    """An ASR that writes word by word would else be left to finish alone."""
    return int(model_of(wildcards).can_loop)


def gpus(wildcards):
    return int(model_of(wildcards).device == "cuda")


def memory(wildcards):
    return memory_mb(model_of(wildcards))


def training_gpus(wildcards):
    return int(model_of(wildcards).recipe.device == "cuda")


def shards_of(wildcards, table, models):
    work = Work(RESULTS, **wildcards)
    shards = layout(wildcards.round).shards
    return [work.shard(table, each.name, shard) for each in models for shard in shards(each)]


def analysis_script(wildcards):
    return RULE_FILES[wildcards.round].with_suffix(".py")


def built_folder(wildcards):
    return Work(RESULTS, **wildcards).built.root


def round_file(wildcards):
    return ROUNDS[wildcards.round].file


def trainings(wildcards):
    names = ROUNDS[wildcards.round].round.trained()
    return [Work(RESULTS, **wildcards).trained(name) for name in names]


def calibrations(wildcards):
    names = ROUNDS[wildcards.round].round.calibrated()
    return [Work(RESULTS, **wildcards).calibration(name) for name in names]


def requests_of_each_system(wildcards):
    systems = [each.system for each in ROUNDS[wildcards.round].round.systems]
    return shards_of(wildcards, "requests", systems)


def transcripts_of_each_asr(wildcards):
    return shards_of(wildcards, "transcripts", ROUNDS[wildcards.round].frozen.asrs().values())


def measurements_of_each_measure(wildcards):
    return shards_of(wildcards, "measurements", ROUNDS[wildcards.round].round.measures)


def analysis(name):
    """For a round's own rules: an output that is sealed with the round as analysis/<name>."""
    file = next(reversed(ANALYSES))  # the one being included
    ANALYSES[file].append(Path(file.stem, name))
    return WORK.built.analysis / file.stem / name


def own_analyses(wildcards):
    names = ANALYSES.get(RULE_FILES[wildcards.round], [])
    return [Work(RESULTS, **wildcards).built.analysis / name for name in names]


def notebook_if_wanted(wildcards):
    return (
        Work(RESULTS, **wildcards).built.notebook if ROUNDS[wildcards.round].round.notebook else []
    )


@cache
def pending(id):
    with exit_on_input_error():
        return ROUNDS[id].pending(runs_here=workflow.local_exec)


def unless_up_to_date(id):
    return lambda wildcards: pending(id)


def sealed_rounds(wildcards):
    folders = sorted(manifest.parent for manifest in RESULTS.glob("*/manifest.json"))
    if not folders:
        sys.exit(f"readback: no sealed round in {RESULTS}; run one first")
    return folders
