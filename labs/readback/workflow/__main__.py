"""The command that each rule runs."""

import argparse
from contextlib import nullcontext
from pathlib import Path

from readback.errors import exit_on_input_error
from readback.progress import print_in_utf8
from readback.shard import WHOLE, Shard
from readback.startup import rare_collections
from readback.workflow import lifeline


def main() -> None:
    from readback.workflow.gpus import own_gpu
    from readback.workflow.job import Job
    from readback.workflow.stages import STAGES
    from readback.workflow.work import Work

    parser = argparse.ArgumentParser(description="One stage of a round, as its rule runs it.")
    for name in ("results", "round", "stamp"):
        parser.add_argument(name)
    parser.add_argument("stage", choices=STAGES)
    parser.add_argument("subject", nargs="?", default="")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--shard", type=Shard.parse, default=WHOLE)
    parser.add_argument("--gpus", type=int, default=0)
    given = parser.parse_args()
    work = Work(Path(given.results), given.round, given.stamp)
    with own_gpu() if given.gpus else nullcontext():
        STAGES[given.stage](Job(work, given.subject, given.threads, given.shard))


lifeline.hold()
print_in_utf8()
with rare_collections(), exit_on_input_error():
    main()
