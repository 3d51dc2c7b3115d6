"""wav2vec2 in transformers and float32: the reference engine, and the one for a GPU."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from transformers import Wav2Vec2ForCTC, Wav2Vec2Processor
from transformers.utils import logging

from readback.adapter import Floats, Listener, Setup
from readback.listen.ctc import Ctc, Spelling

if TYPE_CHECKING:
    from readback.config.asrs import Wav2vec2Settings


def load_model(folder: Path, **options: Any) -> Any:
    logging.disable_progress_bar()
    logging.set_verbosity_error()  # it reports a mask embedding that only training uses
    return Wav2Vec2ForCTC.from_pretrained(folder, use_safetensors=True, **options).eval()


def spelling_of(folder: Path, model: Any) -> Spelling:
    processor = Wav2Vec2Processor.from_pretrained(folder)
    tokenizer = processor.tokenizer
    special = {tokenizer.pad_token: "", tokenizer.word_delimiter_token: " "}
    tokens = tokenizer.convert_ids_to_tokens(list(range(model.config.vocab_size)))
    return Spelling(
        [special.get(token, token) for token in tokens],
        model.config.inputs_to_logits_ratio,
        processor.feature_extractor.do_normalize,
    )


def load(setup: Setup["Wav2vec2Settings"]) -> Listener:
    torch.set_num_threads(setup.threads)
    folder = setup.files["model"].parent
    model = load_model(folder).to(setup.settings.device)

    @torch.inference_mode()
    def best_ids(samples: Floats) -> list[int]:
        return model(torch.from_numpy(samples).to(model.device)[None]).logits[0].argmax(-1).tolist()

    return Ctc(best_ids, spelling_of(folder, model))
