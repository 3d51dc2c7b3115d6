"""Snakemake's own command, as `readback run` starts it."""

import io
import sys

from readback.startup import rare_collections
from readback.workflow import lifeline

if __name__ == "__main__":
    lifeline.hold()
    if isinstance(sys.stderr, io.TextIOWrapper):
        # It writes a message and its line end apart, and a job's line could come between them.
        sys.stderr.reconfigure(line_buffering=False, write_through=False)
    with rare_collections():
        from snakemake.cli import main

        main()
