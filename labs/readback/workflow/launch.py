"""Running the workflow from any folder."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from readback.errors import ERROR_PREFIX, FULL_DISK, MISSED_PREFIX, InputError, is_full_disk
from readback.progress import PROGRESS_PREFIX
from readback.shipped import HOME, SNAKEFILE
from readback.workflow import lifeline
from readback.workflow.targets import Target
from readback.workflow.work import WORK_FOLDER

_STATUSES = {PROGRESS_PREFIX: 0, MISSED_PREFIX: 1, ERROR_PREFIX: 2}
_UNEXPLAINED = 3


def run_round(
    file: Path, results: Path, cores: int | None = None, options: Sequence[str] = ()
) -> int:
    """Run the shipped Snakefile. Returns 0, 1 for a missed limit, 2 for bad input, or else 3."""
    results.mkdir(parents=True, exist_ok=True)
    if store := os.environ.get("READBACK_STORE"):
        os.environ["READBACK_STORE"] = str(Path(store).resolve())  # the jobs run in another folder
    if (target := Target(file, results)).is_finished():
        from readback.workflow.finish import finish

        finish(target.work)  # all that Snakemake would do, and it takes longer than that to start
        return 0
    lifeline.offer()
    # A cluster's jobs read it too, so it lies where they all can.
    (work := results.resolve() / WORK_FOLDER).mkdir(exist_ok=True)
    with tempfile.NamedTemporaryFile("w", suffix=".json", dir=work) as config:
        # Working inside `results` keeps its path, braces and all, out of the rules' patterns.
        json.dump({"round": str(file.resolve()), "results": "."}, config)
        config.flush()
        command = [sys.executable, "-P", "-m", "readback.workflow.engine"]
        command += ["--snakefile", str(SNAKEFILE)]
        command += ["--directory", str(results.resolve()), "--configfile", config.name]
        command += ["--cores", str(cores)] * bool(cores) + list(options)
        with subprocess.Popen(
            command, stderr=subprocess.PIPE, text=True, errors="replace"
        ) as snakemake:
            chatter, status = _relay(snakemake.stderr or ())
    if not snakemake.returncode:
        return 0
    if not status and any(map(is_full_disk, chatter)):
        raise InputError(FULL_DISK)
    if not status:
        sys.stderr.writelines(chatter)
    return status or _UNEXPLAINED


def profile_options(name: str) -> list[str]:
    """For a folder with a Snakemake profile, or else the name of a shipped one."""
    for folder in (Path(name), HOME / "profiles" / name):
        if any((folder / file).is_file() for file in ("profile.yaml", "config.yaml")):
            return ["--workflow-profile", str(folder.resolve())]
    raise InputError(f"{name}: neither `slurm` nor a folder with a profile.yaml")


def _relay(lines: Iterable[str]) -> tuple[list[str], int]:
    """Pass on Readback's own lines. Snakemake's are needed only if a failure goes unexplained."""
    chatter, status = [], 0
    for line in lines:
        if ours := [each for prefix, each in _STATUSES.items() if line.startswith(prefix)]:
            sys.stderr.write(line)
            status = max(status, *ours)
        else:
            chatter.append(line)
    return chatter, status
