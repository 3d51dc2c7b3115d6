"""The hub's progress bars, as Readback's lines."""

import io
import time
from typing import Any

from huggingface_hub.utils.tqdm import tqdm

from readback.progress import SECONDS_BETWEEN_LINES, say


class DownloadProgress(tqdm):
    _said = 0.0  # shared, since the hub keeps two bars of the same bytes

    def __init__(self, *arguments: Any, **options: Any) -> None:
        DownloadProgress._said = time.monotonic()
        super().__init__(*arguments, **options | {"file": io.StringIO(), "disable": False})

    def display(self, msg: str | None = None, pos: int | None = None) -> None:
        if self.unit == "B" and time.monotonic() - self._said > SECONDS_BETWEEN_LINES:
            DownloadProgress._said = time.monotonic()
            say(f"download: {self.n / 1e6:.0f} of {(self.total or 0) / 1e6:.0f} MB")
