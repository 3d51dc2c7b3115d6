"""A round by hand: one request at a time, then openai-whisper and wav2vec2 in transformers.

python plain.py TEXTS.jsonl
"""

import json
import os
import sys
from pathlib import Path
from typing import Any

import soxr
import torch
from scoring import error_rate
from wav2vec2 import wav2vec2

from readback.adapter import ASR_RATE, Setup
from readback.config.asrs import WhisperSettings
from readback.config.systems.piper import TEACHER_VOICE, piper_voice
from readback.listen import whisper_openai
from readback.models.talker_voice import TalkerVoice
from readback.models.teacher import SAMPLE_RATE
from readback.shipped import HOME

texts = [json.loads(line)["text"] for line in Path(sys.argv[1]).read_text("utf-8").splitlines()]
cores, weights = os.cpu_count() or 1, HOME / "data" / "weights" / "talker.safetensors"
torch.set_num_threads(1)  # at which the talker is fastest
talker = TalkerVoice(weights, piper_voice(TEACHER_VOICE).fetch(), threads=cores)
spoken = (talker.say(text, cap=2048, temperature=0.7, seed=1) for text in texts)
clips = [soxr.resample(each, SAMPLE_RATE, ASR_RATE) for each in spoken]

# Readback's loader only renames the hub's weights.
settings = WhisperSettings(name="whisper", model="openai/whisper-base", engine="openai")
whisper: Any = whisper_openai.load(Setup(settings, settings.fetch(), "", cores))
heard = {
    "whisper-base": [whisper.transcribe(each, language="en", fp16=False)["text"] for each in clips],
    "wav2vec2": list(map(wav2vec2, clips)),
}
print(json.dumps({asr: error_rate(texts, heard[asr]) for asr in heard}))
