"""Running the workflow from any folder."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from readback.errors import ERROR_PREFIX
from readback.progress import PROGRESS_PREFIX
from readback.shipped import HOME


def run_round(file: Path, results: Path, cores: int | None = None) -> int:
    """Run the shipped Snakefile. Returns 0, 2 for a fault that users can mend, or else 1."""
    results.mkdir(parents=True, exist_ok=True)
    if store := os.environ.get("READBACK_STORE"):
        os.environ["READBACK_STORE"] = str(Path(store).resolve())  # the jobs run in another folder
    with tempfile.NamedTemporaryFile("w", suffix=".json") as config:
        # Working inside `results` keeps its path, braces and all, out of the rules' patterns.
        json.dump({"round": str(file.resolve()), "results": "."}, config)
        config.flush()
        command = [sys.executable, "-P", "-m", "snakemake", "--snakefile", str(HOME / "Snakefile")]
        command += ["--directory", str(results.resolve()), "--configfile", config.name]
        command += ["--cores", str(cores or "all")]
        with subprocess.Popen(
            command, stderr=subprocess.PIPE, text=True, errors="replace"
        ) as snakemake:
            chatter, is_explained = _relay(snakemake.stderr or ())
    if not snakemake.returncode:
        return 0
    if not is_explained:
        sys.stderr.writelines(chatter)
    return 2 if is_explained else 1


def _relay(lines: Iterable[str]) -> tuple[list[str], bool]:
    """Pass on Readback's own lines. Snakemake's are needed only if a failure goes unexplained."""
    chatter, is_explained = [], False
    for line in lines:
        is_explained |= line.startswith(ERROR_PREFIX)
        if line.startswith((PROGRESS_PREFIX, ERROR_PREFIX)):
            sys.stderr.write(line)
        else:
            chatter.append(line)
    return chatter, is_explained
