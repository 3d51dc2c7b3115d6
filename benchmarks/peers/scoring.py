"""Whisper's normaliser and jiwer in a loop.

python scoring.py PAIRS.jsonl
"""

import json
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path

import jiwer

if __name__ == "__main__" and (spec := PathFinder.find_spec("whisper")):
    sys.modules["whisper"] = module_from_spec(spec)  # spares the peer the import of torch
from whisper.normalizers import EnglishTextNormalizer

normalise = EnglishTextNormalizer()


def error_rate(references: list[str], hypotheses: list[str]) -> float:
    return jiwer.wer(list(map(normalise, references)), list(map(normalise, hypotheses)))


if __name__ == "__main__":
    for pair in map(json.loads, Path(sys.argv[1]).read_text("utf-8").splitlines()):
        edits = jiwer.process_words(normalise(pair["reference"]), normalise(pair["hypothesis"]))
        s, d, i = edits.substitutions, edits.deletions, edits.insertions
        print(json.dumps({"n": edits.hits + s + d, "s": s, "d": d, "i": i}))
