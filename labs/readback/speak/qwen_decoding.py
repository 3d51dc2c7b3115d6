"""Qwen3-TTS's decoding loop for a batch, on the official modules.

Every tensor of a step has a fixed shape and place, so a GPU replays its 16 passes as one graph.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad, rms_norm
from transformers import (
    RepetitionPenaltyLogitsProcessor,
    StaticCache,
    TemperatureLogitsWarper,
    TopKLogitsWarper,
    TopPLogitsWarper,
)

Choose = Callable[[Tensor, Tensor], Tensor]  # logits and a uniform draw for each row, to tokens

_STEPS_BEFORE_A_NEW_GRAPH = 64  # fewer rows need one, and it costs as much as many steps
_ALIGNMENT = 16  # attention pads any other mask, in every layer


def decode(
    talker: Any, asked: dict[str, Any], seeds: Sequence[int], caps: Sequence[int]
) -> list[Tensor]:
    """Each request's [steps, 16] codes. Of its last step, only the raw main token counts.

    `asked` is what the official model passes to its talker's `generate`.
    """
    with _fused_norms(talker):
        rows = _Rows(talker, asked, seeds, max(caps))
        return _to_their_ends(rows, caps, asked["eos_token_id"])


def _to_their_ends(rows: "_Rows", caps: Sequence[int], eos: int) -> list[Tensor]:
    requests, finished, device = list(range(len(caps))), dict[int, Tensor](), rows.token.device
    step = _replayed(rows.step, device)
    patience = _STEPS_BEFORE_A_NEW_GRAPH if device.type == "cuda" else 1
    for made in range(1, max(caps) + 1):
        for row, (request, token) in enumerate(zip(requests, rows.token.tolist(), strict=True)):
            is_done = token == eos or made == caps[request]
            if is_done and request not in finished:
                finished[request] = rows.codes[row, :made].clone()
        going = [row for row, request in enumerate(requests) if request not in finished]
        if not going:
            break
        if len(going) <= len(requests) // 2 and made % patience == 0:
            rows.keep(going)
            requests, step = [requests[row] for row in going], _replayed(rows.step, device)
        step()
    return [finished[request] for request in range(len(caps))]


@contextmanager
def _fused_norms(talker: Any) -> Iterator[None]:
    """As the model writes them, they are half of a step's kernels."""
    norms = [each for each in talker.modules() if type(each) is type(talker.model.norm)]
    for norm in norms:
        norm.forward = partial(
            rms_norm,
            normalized_shape=norm.weight.shape,
            weight=norm.weight,
            eps=norm.variance_epsilon,
        )
    try:
        yield
    finally:
        for norm in norms:
            del norm.forward


class _Rows:
    def __init__(self, talker: Any, asked: dict[str, Any], seeds: Sequence[int], cap: int) -> None:
        self._talker, self._predictor, device = talker, talker.code_predictor, talker.device
        prompt, present = asked["inputs_embeds"], asked["attention_mask"].bool()
        self._prompt_length, groups = prompt.shape[1], talker.config.num_code_groups
        self._text_pad = asked["tts_pad_embed"]  # the whole text is in the prompt
        self._choose = _chooser(asked["do_sample"], asked, "")
        self._choose_sub = _chooser(asked["subtalker_dosample"], asked, "subtalker_")
        self._penalty = RepetitionPenaltyLogitsProcessor(float(asked["repetition_penalty"]))
        self._banned = torch.zeros(cap, talker.vocab_size, dtype=torch.bool, device=device)
        self._banned[:, asked["suppress_tokens"]] = True
        self._banned[: asked["min_new_tokens"], asked["eos_token_id"]] = True

        draws = [np.random.default_rng(seed).random((cap, groups)) for seed in seeds]
        self._draws = torch.from_numpy(np.stack(draws)).to(device)
        # Steps to come hold a banned token, on which the repetition penalty has no effect.
        self.codes = torch.full_like(self._draws, asked["suppress_tokens"][0], dtype=torch.long)
        length = math.ceil((self._prompt_length + cap) / _ALIGNMENT) * _ALIGNMENT
        self._present = pad(present, (0, length - self._prompt_length), value=True)
        self._padding = (~present).sum(1, keepdim=True)
        self._places = torch.arange(length, device=device)
        self._cache = StaticCache(talker.config, length)
        self._sub_cache = StaticCache(self._predictor.config, groups)
        self._made = torch.zeros(1, dtype=torch.long, device=device)  # steps before the latest
        self._hidden = self._read(prompt, self._places[: self._prompt_length])
        self._sub_places = torch.arange(groups, device=device)
        self._sub_mask = self._mask(self._sub_places <= self._sub_places[:, None])[None, None]
        self.token = self._main_token()

    def step(self) -> None:
        """The rest of the latest step's codes, and the next step's main token."""
        codes, embedded = self._sub_codes()
        self.codes.index_copy_(1, self._made, codes[:, None])
        self._hidden.copy_(self._read(embedded + self._text_pad, self._made + self._prompt_length))
        self._made += 1
        self.token.copy_(self._main_token())

    def keep(self, rows: list[int]) -> None:
        kept: Any = self._made.new_tensor(rows)
        for name in ("codes", "token", "_draws", "_present", "_padding", "_hidden"):
            setattr(self, name, getattr(self, name)[kept])
        self._cache.reorder_cache(kept)
        self._sub_cache = StaticCache(self._predictor.config, len(self._sub_places))

    def _read(self, embedded: Tensor, places: Tensor) -> Tensor:
        is_itself = self._places == places[:, None]  # so that padding attends to something
        visible = (self._places < places[:, None]) & self._present[:, None] | is_itself
        return self._talker.model(
            inputs_embeds=embedded,
            attention_mask=self._mask(visible)[:, None],
            position_ids=(places - self._padding).clamp(min=0),
            past_key_values=self._cache,
            cache_position=places,
        ).last_hidden_state[:, -1:]

    def _mask(self, visible: Tensor) -> Tensor:
        """In the form to which each layer would otherwise convert it."""
        return torch.where(visible, 0, -torch.inf).to(self._talker.dtype)

    def _main_token(self) -> Tensor:
        logits = self._talker.codec_head(self._hidden[:, 0]).float()
        logits = self._penalty(self.codes[..., 0], logits)
        logits = logits.masked_fill(self._banned.index_select(0, self._made), -torch.inf)
        token = self._choose(logits, self._draws.index_select(1, self._made)[:, :, 0])
        self.codes[..., 0].index_copy_(1, self._made, token[:, None])
        return token

    def _sub_codes(self) -> tuple[Tensor, Tensor]:
        """All of a step's codes, and the sum of their embeddings."""
        predictor, draws = self._predictor, self._draws.index_select(1, self._made)
        codes, embedded = [self.token], [self._talker.get_input_embeddings()(self.token[:, None])]
        fed = torch.cat([self._hidden, embedded[0]], 1)
        for group, (head, embed) in enumerate(
            zip(predictor.lm_head, predictor.get_input_embeddings(), strict=True), 1
        ):
            places = slice(group + 1 - fed.shape[1], group + 1)
            hidden = predictor.model(
                inputs_embeds=predictor.small_to_mtp_projection(fed),
                attention_mask={"full_attention": self._sub_mask[:, :, places]},
                past_key_values=self._sub_cache,
                cache_position=self._sub_places[places],
            ).last_hidden_state
            codes.append(self._choose_sub(head(hidden[:, -1]).float(), draws[:, :, group]))
            embedded.append(fed := embed(codes[-1][:, None]))
        return torch.stack(codes, 1), torch.cat(embedded, 1).sum(1, keepdim=True)


def _chooser(samples: bool, asked: dict[str, Any], prefix: str) -> Choose:
    warpers: list[Any] = [TemperatureLogitsWarper(float(asked[f"{prefix}temperature"]))]
    if top_k := asked[f"{prefix}top_k"]:
        warpers.append(TopKLogitsWarper(top_k))
    if (top_p := asked[f"{prefix}top_p"]) < 1:
        warpers.append(TopPLogitsWarper(top_p))

    def choose(logits: Tensor, draws: Tensor) -> Tensor:
        if not samples:
            return logits.argmax(1)
        for warp in warpers:
            logits = warp(None, logits)
        totals = logits.softmax(1).cumsum(1, dtype=torch.float64)
        return (totals <= draws * totals[:, -1:]).sum(1)

    return choose


def _replayed(step: Callable[[], None], device: torch.device) -> Callable[[], None]:
    """On a GPU, its first call runs as usual, its second records a graph, and the rest replay."""
    if device.type != "cuda":
        return step
    graph, stream, calls = torch.cuda.CUDAGraph(), _side_stream(), 0

    def call() -> None:
        nonlocal calls
        calls += 1
        if calls == 1:  # libraries and caches allocate on first use, on the stream to be recorded
            stream.wait_stream(torch.cuda.current_stream())
            with torch.cuda.stream(stream):
                step()
            torch.cuda.current_stream().wait_stream(stream)
            return
        if calls == 2:
            with torch.cuda.graph(graph, stream=stream):
                step()
        graph.replay()

    return call


@cache
def _side_stream() -> torch.cuda.Stream:
    """Just one, since cuBLAS keeps a workspace for each."""
    return torch.cuda.Stream()
