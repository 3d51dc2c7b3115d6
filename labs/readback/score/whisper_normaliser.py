"""OpenAI's own English normaliser, loaded without the torch that `import whisper` brings."""

import importlib.util
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from readback.errors import InputError
from readback.files import digest, file_sha256
from readback.score.whisper_shortcuts import with_shortcuts

_FILES = ("basic.py", "english.py", "english.json")
_FROZEN = "799ad122229a76003f5a7e92c9523ab3b3e4d3f70cdc6b9cfffea1777bdff917"


@cache
def normaliser_maker() -> Callable[[], Any]:
    whisper = importlib.util.find_spec("whisper")
    folder = Path(whisper.origin).with_name("normalizers") if whisper and whisper.origin else Path()
    if (
        digest([file_sha256(folder / name) for name in _FILES if (folder / name).exists()])
        != _FROZEN
    ):
        raise InputError(
            "scoring needs the frozen English normaliser: pip install openai-whisper==20250625"
        )
    sys.set_int_max_str_digits(0)  # or it crashes on a recogniser that loops on one digit
    spec = importlib.util.spec_from_file_location("whisper_normalizers", folder / "__init__.py")
    assert spec and spec.loader
    sys.modules[spec.name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return with_shortcuts(module.english)
