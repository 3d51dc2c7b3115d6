"""Prints round 5's settings and batches for qwen.py, whose interpreter cannot plan a round."""

import json
from pathlib import Path

from readback.adapter import Prompt
from readback.config.document import locate
from readback.files import digest
from readback.plan.check import freeze_round
from readback.speak.batches import Wanted, batches
from readback.speak.calls import first_calls

_STEPS_A_CHARACTER = {"en": 0.9, "zh": 2.9}  # of a voice that makes 12.5 a second

frozen = freeze_round(locate("round5", "rounds"), Path())
wanted = []
for output in frozen.outputs():
    for call in first_calls(output):
        language = output.text.language
        steps = min(2 + round(len(call.text) * _STEPS_A_CHARACTER[language]), call.cap or 2048)
        wanted.append(Wanted(output, call, Prompt(call.text, language, steps), digest(call)))
system = frozen.round.systems[0].system
size = frozen.round.model_copy(update={"timing": "throughput"}).batch_of(system)
prompts = [
    [vars(same[0].prompt) for same in each.values()] for each in batches(wanted, size).values()
]
print(json.dumps({"settings": system.model_dump(mode="json"), "batches": prompts}))
