"""wav2vec2 as its model card runs it."""

import torch
from transformers import Wav2Vec2ForCTC, Wav2Vec2Processor

NAME = "facebook/wav2vec2-base-960h"
processor = Wav2Vec2Processor.from_pretrained(NAME, local_files_only=True)
model = Wav2Vec2ForCTC.from_pretrained(NAME, local_files_only=True)


@torch.inference_mode()
def wav2vec2(clip: object) -> str:
    inputs = processor(clip, sampling_rate=16_000, return_tensors="pt").input_values
    return processor.decode(model(inputs).logits[0].argmax(-1))
