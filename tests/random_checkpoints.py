"""Checkpoints with random weights that the official loaders accept.

Run it with the interpreter that `readback env` prints:
python random_checkpoints.py qwen-tts|qwen-tts-full|qwen-asr|funasr FOLDER
"""

import importlib
import json
import re
import sys
from functools import partial
from pathlib import Path

import torch

TINY = {
    "hidden_size": 32,
    "intermediate_size": 32,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "num_key_value_heads": 2,
    "head_dim": 16,
}
FULL = {
    "hidden_size": 1024,
    "intermediate_size": 3072,
    "num_attention_heads": 16,
    "num_key_value_heads": 8,
    "head_dim": 128,
}
CHAT = ["<|endoftext|>", "<|im_start|>", "<|im_end|>"]
EOS = 2150


def rotary(*sections):
    return {"rope_type": "default", "mrope_section": sections, "interleaved": True}


def tokenizer(folder, **special):
    """Bytes, with "assistant" as one token: Qwen3-TTS finds its text by counting tokens."""
    from tokenizers.pre_tokenizers import ByteLevel
    from transformers import Qwen2Tokenizer

    merges = [("assistant"[:n], "assistant"[n]) for n in range(1, 9)]
    vocabulary = [*sorted(ByteLevel.alphabet()), *map("".join, merges)]
    (folder / "vocab.json").write_text(json.dumps({token: n for n, token in enumerate(vocabulary)}))
    (folder / "merges.txt").write_text("\n".join(["#version: 0.2", *map(" ".join, merges), ""]))
    files = (str(folder / "vocab.json"), str(folder / "merges.txt"))
    return Qwen2Tokenizer(
        *files, additional_special_tokens=[*CHAT, *special.values()], extra_special_tokens=special
    )


def qwen_tts(folder, full_size=False):
    sys.path.append(str(Path(__file__).parents[1] / "labs"))
    importlib.import_module("readback.speak.qwen").import_qwen_tts()
    from qwen_tts.core.models import Qwen3TTSConfig, Qwen3TTSForConditionalGeneration
    from qwen_tts.core.tokenizer_12hz import modeling_qwen3_tts_tokenizer_v2 as codec
    from transformers import EncodecFeatureExtractor

    size = FULL if full_size else TINY
    marks = ("pad", "bos", "think", "nothink", "think_bos", "think_eos")
    talker = {
        **size,
        **{f"codec_{mark}_id": 2100 + n for n, mark in enumerate(marks)},
        "num_hidden_layers": 28 if full_size else 1,
        "rope_scaling": rotary(24, 20, 20) if full_size else rotary(4, 2, 2),
        "text_hidden_size": 2048 if full_size else 32,
        "text_vocab_size": 151_936 if full_size else 300,
        "num_code_groups": 16,
        "code_predictor_config": size | {"num_code_groups": 16},
        "codec_eos_token_id": EOS,
        "codec_language_id": {"english": 2050, "chinese": 2055},
        "spk_id": {"ryan": 3061, "vivian": 3065},
        "spk_is_dialect": {"ryan": False, "vivian": False},
    }
    text_marks = {f"tts_{mark}_token_id": 290 + n for n, mark in enumerate(("pad", "bos", "eos"))}
    model = Qwen3TTSForConditionalGeneration(
        Qwen3TTSConfig(talker, tts_model_type="custom_voice", tts_model_size="0b6", **text_marks)
    )
    if full_size:
        model.talker.codec_head.weight.data[EOS] = 0  # so that each request runs to its cap
    else:
        # A loud EOS row wins about one step in ten, so that requests end by themselves, and soon.
        model.talker.codec_head.weight.data[EOS] *= 6
        # As they start, these are too faint for a text, a mask or a position to change a token.
        for name, weight in model.talker.named_parameters():
            if re.search("[vo]_proj|text_projection|codec_embedding", name):
                weight.data *= 10
    save(model, folder)
    tokenizer(folder).save_pretrained(folder)
    (folder / "generation_config.json").write_text("{}")

    decoder = TINY | {"codebook_dim": 16, "latent_dim": 16, "decoder_dim": 32}
    if full_size:
        decoder = {
            "codebook_dim": 512,
            "hidden_size": 512,
            "intermediate_size": 1024,
            "head_dim": 64,
        }
    encoder = TINY | {
        "num_filters": 2,
        "codebook_dim": 8,
        "vector_quantization_hidden_dimension": 8,
        "upsample_groups": 32,
    }
    speech = codec.Qwen3TTSTokenizerV2Model(codec.Qwen3TTSTokenizerV2Config(encoder, decoder))
    for name, weight in speech.decoder.named_parameters():
        if name.endswith("embedding_sum"):
            weight.data.normal_()  # it starts at zero, and the audio would ignore the codes
        elif name.endswith("conv.weight") and not full_size:
            weight.data.normal_(std=0.9 / weight[0].numel() ** 0.5)
    save(speech, folder / "speech_tokenizer")
    EncodecFeatureExtractor(sampling_rate=24_000).save_pretrained(folder / "speech_tokenizer")


def qwen_asr(folder):
    from qwen_asr.core import transformers_backend as backend
    from transformers import WhisperFeatureExtractor

    words = tokenizer(
        folder,
        audio_token="<|audio_pad|>",
        audio_bos_token="<|audio_start|>",
        audio_eos_token="<|audio_end|>",
    )
    template = (
        "<|im_start|>user\n<|audio_start|><|audio_pad|><|audio_end|><|im_end|>\n"
        "<|im_start|>assistant\n"
    )
    features = WhisperFeatureExtractor(feature_size=128, return_attention_mask=True)
    backend.Qwen3ASRProcessor(features, words, template).save_pretrained(folder)
    audio = {
        "encoder_layers": 1,
        "encoder_attention_heads": 2,
        "encoder_ffn_dim": 32,
        "d_model": 32,
        "output_dim": 32,
        "n_window": 50,
        "downsample_hidden_size": 4,
    }
    thinker = {
        "audio_config": audio,
        "text_config": TINY | {"vocab_size": len(words), "rope_scaling": rotary(4, 2, 2)},
        "audio_token_id": words.audio_token_id,
    }
    model = backend.Qwen3ASRForConditionalGeneration(backend.Qwen3ASRConfig(thinker))
    # With no other row to favour, it writes the first token until its cap: a loop to be kept.
    model.thinker.lm_head.weight.data.zero_()
    save(model, folder)


def paraformer(folder):
    from funasr import AutoModel

    layers = {"attention_heads": 2, "linear_units": 16, "num_blocks": 1}
    config = {
        "model": "Paraformer",
        "model_conf": {"ctc_weight": 0.0, "predictor_bias": 1},
        "encoder": "SANMEncoder",
        "encoder_conf": layers | {"output_size": 16, "input_layer": "pe"},
        "decoder": "ParaformerSANMDecoder",
        "decoder_conf": layers | {"att_layer_num": 1},
        "predictor": "CifPredictorV2",
        "predictor_conf": {"idim": 16, "l_order": 1, "r_order": 1, "tail_threshold": 0.45},
        "frontend": "WavFrontend",
        "frontend_conf": {"fs": 16_000, "n_mels": 80, "lfr_m": 7, "lfr_n": 6},
        "tokenizer": "CharTokenizer",
        "tokenizer_conf": {"token_list": ["<blank>", "<s>", "</s>", *"天地人山水火", "<unk>"]},
    }
    (folder / "config.yaml").write_text(json.dumps(config))
    torch.save(
        AutoModel(**config, device="cpu", disable_update=True).model.state_dict(),
        folder / "model.pt",
    )


def save(model, folder):
    from safetensors.torch import save_model

    folder.mkdir(parents=True, exist_ok=True)
    save_model(model.bfloat16(), folder / "model.safetensors", {"format": "pt"})
    (folder / "config.json").write_text(json.dumps(without_types(model.config.to_dict())))


def without_types(config):
    """Qwen's speaker encoder takes no keys but its own, though its config writes more."""
    return config | {"speaker_encoder_config": {}} if "speaker_encoder_config" in config else config


if __name__ == "__main__":
    kind, target = sys.argv[1], Path(sys.argv[2])
    target.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)
    makers = {
        "qwen-tts": qwen_tts,
        "qwen-tts-full": partial(qwen_tts, full_size=True),
        "qwen-asr": qwen_asr,
        "funasr": paraformer,
    }
    makers[kind](target)
