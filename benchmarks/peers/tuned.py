"""Recordings through faster-whisper in int8 and wav2vec2 in transformers, on every core.

python tuned.py TEXTS.jsonl FOLDER CONVERTED_WHISPER
"""

import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from faster_whisper import WhisperModel, decode_audio
from scoring import error_rate
from wav2vec2 import wav2vec2

texts, folder, converted = map(Path, sys.argv[1:])
rows = [json.loads(line) for line in texts.read_text("utf-8").splitlines()]
clips = [decode_audio(str(folder / f"{row['id']}.wav")) for row in rows]

# A worker to a core beats every core on one file.
cores = os.cpu_count() or 1
model = WhisperModel(str(converted), "cpu", compute_type="int8", cpu_threads=1, num_workers=cores)


def whisper(clip: object) -> str:
    segments, _ = model.transcribe(
        clip, language="en", beam_size=1, temperature=0, condition_on_previous_text=False
    )
    return "".join(segment.text for segment in segments)


with ThreadPoolExecutor(cores) as pool:
    heard = {"whisper-base": list(pool.map(whisper, clips))}
heard["wav2vec2"] = list(map(wav2vec2, clips))
print(json.dumps({asr: error_rate([row["text"] for row in rows], heard[asr]) for asr in heard}))
