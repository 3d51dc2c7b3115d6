"""Sampling from the talker, and turning its codes into a waveform."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from readback.adapter import Floats
from readback.models.layers import within
from readback.models.phonemes import Phonemiser
from readback.models.talker import CHANGE, END, FRAMES_PER_STEP, REPEAT, Talker
from readback.models.teacher import Decoder

_NO_CODE = -1


class Reading(NamedTuple):
    tokens: list[int]  # the raw main tokens, EOS too
    codes: list[int]  # of every frame


class TalkerVoice:
    def __init__(self, weights: Path, voice: Path, device: str = "cpu", threads: int = 1) -> None:
        self.talker = Talker.load(weights).to(device)
        self._decoder = Decoder(voice, threads)
        self._phonemiser = Phonemiser(voice)

    def say(self, text: str, *, cap: int, temperature: float, seed: int) -> Floats:
        return self.render(self.read([text], [seed], cap=cap, temperature=temperature)[0].codes)

    @torch.inference_mode()
    def read(
        self, texts: Sequence[str], seeds: Sequence[int], *, cap: int, temperature: float
    ) -> list[Reading]:
        """At most `cap` main steps of each, as a batch that each text leaves when it ends."""
        ids = [
            [each for part in self._phonemiser.sentences(text) for each in part] for text in texts
        ]
        readings = [Reading([], []) for _ in texts]
        if not any(ids):
            return readings
        rows = _Rows(self.talker, ids, seeds, temperature)
        for _ in range(cap):
            requests, tokens = rows.requests, rows.main_step()
            for request, token in zip(requests, tokens.tolist(), strict=True):
                readings[request].tokens.append(token)
            rows.keep(tokens != self.talker.eos)
            if not len(rows.requests):
                break
            for request, codes in zip(rows.requests, rows.sub_steps().tolist(), strict=True):
                readings[request].codes.extend(codes)
        return readings

    @torch.inference_mode()
    def render(self, codes: list[int]) -> Floats:
        if not codes:
            return np.zeros(0, np.float32)
        return self._decoder(self.talker.codec.latents(torch.tensor(codes)).cpu().numpy())


class _Rows:
    """The talker's state in each text that has not ended. It never sees the cap."""

    def __init__(
        self, talker: Talker, ids: list[list[int]], seeds: Sequence[int], temperature: float
    ) -> None:
        self._talker, self._temperature = talker, temperature
        self._randoms = [np.random.default_rng(seed) for seed in seeds]
        codebook = talker.codec.codebook
        self._keys = (talker.code_keys() / (temperature or 1)).T.contiguous()
        self._points = torch.cat([codebook, torch.zeros_like(codebook[:1])])  # _NO_CODE's is last
        self._lengths = np.array([len(each) for each in ids])
        padded = pad_sequence([torch.tensor(each, dtype=torch.long) for each in ids], True)
        present = within(self._tensor(self._lengths), padded.shape[1])
        self._windows = talker.windows(talker.read(padded.to(codebook.device), present))

        self.requests = np.flatnonzero(self._lengths)
        self._begun, self._run = np.zeros((2, len(self.requests)), np.int64)
        self._codes = np.full((len(self.requests), FRAMES_PER_STEP), _NO_CODE)  # the latest
        self._state = codebook.new_zeros(1, len(self.requests), talker.shape.width)

    def main_step(self) -> NDArray[np.int64]:
        cue, points = self._cue(), self._points[self._tensor(self._codes)]
        state = self._talker.main_steps(cue, points[:, None], self._state)
        self._state = state.transpose(0, 1).contiguous()
        return self._choose(*self._talker.main_head(state, cue))

    def sub_steps(self) -> NDArray[np.int64]:
        """The step's codes, the main talker's first."""
        state = self._talker.handover(self._state)
        for _ in range(FRAMES_PER_STEP - 1):
            cue = self._cue()
            output, state = self._talker.sub(cue, state)
            self._choose(*self._talker.sub_head(output, cue))
        return self._codes

    def keep(self, rows: NDArray[np.bool_]) -> None:
        if not rows.all():
            self.requests, self._codes = self.requests[rows], self._codes[rows]
            self._begun, self._run = self._begun[rows], self._run[rows]
            self._state = self._state[:, self._tensor(rows)]

    def _cue(self) -> Tensor:
        known = np.stack([self.requests, self._begun, self._run, self._codes[:, -1]])
        requests, begun, run, code = self._tensor(known)
        return self._talker.cue(self._windows[requests, begun], run, self._points[code])[:, None]

    def _choose(self, move_logits: Tensor, query: Tensor) -> NDArray[np.int64]:
        """Draw each row's token, and move its pointer if that is a new code."""
        chances = self._chances(move_logits[:, 0].softmax(1), query[:, 0] @ self._keys).cpu()
        if self._temperature:
            totals = chances.cumsum(1, dtype=torch.float64)
            draws = np.array([[self._randoms[each].random()] for each in self.requests])
            drawn = torch.searchsorted(totals, totals[:, -1:] * torch.from_numpy(draws), right=True)
            tokens = drawn.numpy()[:, 0]
        else:
            tokens = chances.numpy().argmax(1)
        is_new = tokens != self._codes[:, -1]
        self._run = np.where(is_new, 1, self._run + 1)
        self._begun = np.minimum(self._begun + is_new, self._lengths[self.requests])
        self._codes = np.column_stack([self._codes[:, 1:], tokens])
        return tokens

    def _chances(self, moves: Tensor, code_logits: Tensor) -> Tensor:
        """Over the codes, then EOS for the main talker.

        Temperature sharpens which code comes next and not when, which would slow the speech.
        """
        last = self._tensor(self._codes[:, -1:])
        has_begun = self._codes[0, -1] != _NO_CODE  # all rows begin together
        if has_begun:
            code_logits.scatter_(1, last, -torch.inf)
        chances = code_logits.softmax(1).mul_(moves[:, CHANGE, None])
        if has_begun:
            chances.scatter_(1, last, moves[:, REPEAT, None])
        return torch.cat([chances, moves[:, END:]], 1) if moves.shape[1] > END else chances

    def _tensor(self, values: NDArray[np.generic]) -> Tensor:
        return torch.from_numpy(values).to(self._points.device)
