"""faster-qwen3-tts, which goes through the requests once for each line on its standard input.

python faster_qwen.py MODEL REQUESTS.json
"""

import json
import sys
from pathlib import Path

from faster_qwen3_tts import FasterQwen3TTS

model = FasterQwen3TTS.from_pretrained(sys.argv[1])
asked = json.loads(Path(sys.argv[2]).read_bytes())
for _ in sys.stdin:
    for request in (each for batch in asked["batches"] for each in batch):
        frames = request["cap"] - 1  # it counts frames, and the official package steps
        model.generate_custom_voice(
            request["text"],
            asked["settings"]["voice"][request["language"]],
            {"en": "English", "zh": "Chinese"}[request["language"]],
            max_new_tokens=frames,
            min_new_tokens=frames,
            do_sample=False,
        )
    print("done", flush=True)
