"""Whisper in OpenAI's own code: the reference engine, on weights in the hub's layout."""

import json
from itertools import groupby
from typing import TYPE_CHECKING, Any

import safetensors.torch
import torch
from whisper.audio import N_FRAMES, N_SAMPLES, log_mel_spectrogram, pad_or_trim
from whisper.model import ModelDimensions, Whisper
from whisper.timing import find_alignment
from whisper.tokenizer import get_tokenizer

from readback.adapter import Floats, Heard, Listener, Setup, TimedText
from readback.listen.whisper_windows import frames_from, heard_in, timed

if TYPE_CHECKING:
    from readback.config.asrs import WhisperSettings

_DIMENSIONS = (
    "num_mel_bins", "max_source_positions", "d_model", "encoder_attention_heads", "encoder_layers",
    "vocab_size", "max_target_positions", "d_model", "decoder_attention_heads", "decoder_layers",
)  # fmt: skip
_PARTS = {
    "layers": "blocks", "fc1": "mlp.0", "fc2": "mlp.2",
    "self_attn": "attn", "encoder_attn": "cross_attn",
    "q_proj": "query", "k_proj": "key", "v_proj": "value", "out_proj": "out",
    "self_attn_layer_norm": "attn_ln", "encoder_attn_layer_norm": "cross_attn_ln",
    "final_layer_norm": "mlp_ln", "embed_tokens": "token_embedding",
}  # fmt: skip
_ENDINGS = {
    "encoder.layer_norm": "encoder.ln_post",
    "decoder.layer_norm": "decoder.ln",
    "embed_positions.weight": "positional_embedding",
}


class _Whisper(Whisper):
    def __init__(self, config: dict[str, Any], settings: "WhisperSettings") -> None:
        super().__init__(ModelDimensions(*(config[name] for name in _DIMENSIONS)))
        self._settings = settings
        self._windows: list[list[int]] = []

    def decode(self, *arguments: Any) -> Any:
        decoded = super().decode(*arguments)
        self._windows.append(decoded.tokens)
        return decoded

    def listen(self, samples: Floats, language: str) -> Heard:
        self._windows.clear()
        settings = self._settings
        transcribed = self.transcribe(
            samples,
            language=language,
            task="transcribe",
            beam_size=settings.beam_size if settings.beam_size > 1 else None,
            temperature=settings.temperature,
            condition_on_previous_text=settings.condition_on_previous_text,
            no_speech_threshold=None,  # it would drop whole windows without a trace
            sample_len=settings.max_new_tokens,
            fp16=settings.device == "cuda",
        )
        tokenizer = get_tokenizer(
            self.is_multilingual, num_languages=self.num_languages, language=language
        )
        mel = log_mel_spectrogram(samples, self.dims.n_mels, N_SAMPLES)
        words: list[TimedText] = []
        for seek, kept in groupby(transcribed["segments"], lambda segment: segment["seek"]):
            tokens = [token for each in kept for token in each["tokens"] if token < tokenizer.eot]
            frames = frames_from(seek, len(samples))
            window = pad_or_trim(mel[:, seek : seek + frames], N_FRAMES).to(self.device)
            words += timed(map(vars, find_alignment(self, tokenizer, tokens, window, frames)), seek)
        return heard_in(
            transcribed["text"],
            words,
            self._windows,
            samples=len(samples),
            first_timestamp=tokenizer.timestamp_begin,
            cap=settings.max_new_tokens,
        )


def load(setup: Setup["WhisperSettings"]) -> Listener:
    torch.set_num_threads(setup.threads)
    config = setup.files["model"]
    model = _Whisper(json.loads(config.read_bytes()), setup.settings)
    weights = {
        _openai_name(name): tensor
        for file in (
            *config.parent.glob("model.safetensors"),
            *config.parent.glob("model-*.safetensors"),
        )
        for name, tensor in safetensors.torch.load_file(file).items()
        if name != "proj_out.weight"  # tied to the token embedding
    }
    model.load_state_dict(weights)
    generation = config.with_name("generation_config.json")
    if generation.exists() and (
        heads := json.loads(generation.read_bytes()).get("alignment_heads")
    ):
        chosen = torch.zeros(model.alignment_heads.shape, dtype=torch.bool)
        chosen[tuple(torch.tensor(heads).T)] = True
        model.alignment_heads = chosen.to_sparse()
    return model.to(setup.settings.device).eval()


def _openai_name(name: str) -> str:
    name = ".".join(_PARTS.get(part, part) for part in name.removeprefix("model.").split("."))
    for hub, openai in _ENDINGS.items():
        name = name.replace(hub, openai)
    return name
