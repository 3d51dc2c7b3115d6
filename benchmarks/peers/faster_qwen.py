"""faster-qwen3-tts, which speaks the request on each line of its standard input.

python faster_qwen.py MODEL
"""

import json
import sys

from faster_qwen3_tts import FasterQwen3TTS

model = FasterQwen3TTS.from_pretrained(sys.argv[1])
for request in map(json.loads, sys.stdin):
    frames = request["cap"] - 1  # it counts frames, and the official package steps
    model.generate_custom_voice(
        request["text"],
        request["voice"],
        {"en": "English", "zh": "Chinese"}[request["language"]],
        max_new_tokens=frames,
        min_new_tokens=frames,
        do_sample=False,
    )
    print("done", flush=True)
