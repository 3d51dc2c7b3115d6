"""The notebook stage: the shipped notebook, run on a round's folder."""

import tempfile
from pathlib import Path
from typing import Any

import jupytext
import papermill
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager

from readback.shipped import NOTEBOOK
from readback.store.folder import RoundFolder

_READ_ONLY = 0o444  # or Jupyter would save into the sealed folder by itself


class _ThisInterpreter(AsyncKernelManager):
    """With no folders to search, it cannot pick a `python3` that a user installed."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **settings)


def run_notebook(folder: RoundFolder) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, folder.notebook.name)
        jupytext.write(jupytext.read(NOTEBOOK), source)
        executed = papermill.execute_notebook(
            source,
            None,
            {"folder": "."},
            cwd=folder.root,
            progress_bar=False,
            kernel_manager_class=_ThisInterpreter,
        )
    jupytext.write(executed, folder.notebook)
    folder.notebook.chmod(_READ_ONLY)
