"""For a round's own analysis script."""

import sys
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from readback.store.folder import RoundFolder
from readback.store.summary_files import to_arrow_table, to_csv


def run_analysis(analyse: Callable[[RoundFolder], pd.DataFrame]) -> None:
    """Call it on the folder that the `analyse` rule gives, and write its table as CSV."""
    folder, output = map(Path, sys.argv[1:])
    output.write_bytes(to_csv(to_arrow_table(analyse(RoundFolder(folder)))))
