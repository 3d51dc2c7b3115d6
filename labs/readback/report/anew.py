"""A received round's report, drawn here, since its own page could say or run anything."""

import shutil
import tempfile
from pathlib import Path

from readback.errors import InputError
from readback.plan.plan import Plan
from readback.report.page import render
from readback.store.folder import RoundFolder

_INERT = {".wav", ".parquet", ".csv", ".json", ".png"}


def report_anew(sound: RoundFolder, out: Path) -> Path:
    """Its page, in a new folder with the audio and tables that it links to."""
    if out.exists():
        raise InputError(f"{out} exists; choose another `--out`")
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out.parent) as scratch:
        built = RoundFolder(Path(scratch, "report"))
        for name, path in sound.contents().items():
            if path.suffix in _INERT:
                (built.root / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, built.root / name)
        built.report.write_text(render(Plan.load(sound.plan), built, notebook=False), "utf-8")
        built.root.rename(out)
    return RoundFolder(out).report
