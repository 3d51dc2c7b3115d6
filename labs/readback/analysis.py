"""For a round's own analysis script."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from readback.errors import InputError, exit_on_input_error
from readback.store.folder import RoundFolder
from readback.store.summary_files import to_arrow_table, to_csv

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def run_analysis(*analyses: Callable[[RoundFolder], "pd.DataFrame | Figure"]) -> None:
    """Write the table or figure that the `analyse` rule asks for.

    Of several functions, the one that is named like the output makes it.
    """
    folder, output = map(Path, sys.argv[1:])
    named = {each.__name__: each for each in analyses}
    analyse = named.get(output.stem, analyses[0] if len(analyses) == 1 else None)
    with exit_on_input_error():
        if not analyse:
            raise InputError(f"{sys.argv[0]} has no function named {output.stem}")
        made = analyse(RoundFolder(folder))
    if isinstance(made, pd.DataFrame):
        output.write_bytes(to_csv(to_arrow_table(made)))
    else:
        made.savefig(output)
