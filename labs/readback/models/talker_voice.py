"""Sampling from the talker, and turning its codes into a waveform."""

from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from readback.adapter import Floats
from readback.models.phonemes import Phonemiser
from readback.models.talker import CHANGE, END, FRAMES_PER_STEP, REPEAT, Talker
from readback.models.teacher import Decoder


class TalkerVoice:
    def __init__(self, weights: Path, voice: Path, device: str = "cpu", threads: int = 1) -> None:
        self.talker = Talker.load(weights).to(device)
        self._decoder = Decoder(voice, threads)
        self._phonemiser = Phonemiser(voice)

    @torch.inference_mode()
    def say(
        self,
        text: str,
        *,
        cap: int,
        temperature: float,
        seed: int,
        log: Callable[[int], None] | None = None,
    ) -> Floats:
        """At most `cap` main steps of speech. `log` sees each raw main token, EOS too."""
        ids = [each for sentence in self._phonemiser.sentences(text) for each in sentence]
        codes: list[int] = []
        for step in (
            islice(_Reading(self.talker, ids, temperature, seed).steps(), cap) if ids else ()
        ):
            if log:
                log(step[0])
            if step[0] != self.talker.eos:
                codes += step
        return self.render(codes)

    def render(self, codes: list[int]) -> Floats:
        if not codes:
            return np.zeros(0, np.float32)
        return self._decoder(self.talker.codec.latents(torch.tensor(codes)).cpu().numpy())


class _Reading:
    """The talker's state as it goes through one text. It never sees the cap."""

    def __init__(self, talker: Talker, ids: list[int], temperature: float, seed: int) -> None:
        self.talker, self.temperature, self.random = (
            talker,
            temperature,
            np.random.default_rng(seed),
        )
        self.codebook, self.keys = talker.codec.codebook, talker.code_keys()
        text = torch.tensor([ids], device=self.codebook.device)
        self.windows = talker.windows(talker.read(text, torch.ones_like(text)))[0]
        self.begun, self.run = 0, 0
        self.code: int | None = None

    def steps(self) -> Iterator[list[int]]:
        """Each main step's codes, and at last [EOS] if the model chooses it."""
        talker, state = self.talker, None
        points = self.codebook.new_zeros(FRAMES_PER_STEP, self.codebook.shape[1])
        while True:
            cue = self._cue()
            state = talker.main_steps(cue, points[None, None], state)
            codes = [self._choose(*talker.main_head(state, cue))]
            if codes[0] == talker.eos:
                yield codes
                return
            sub_state = talker.handover(state)
            for _ in range(FRAMES_PER_STEP - 1):
                cue = self._cue()
                sub_state = talker.sub(cue, sub_state)[1]
                codes.append(self._choose(*talker.sub_head(sub_state, cue)))
            points = self.codebook[codes]
            yield codes

    def _cue(self) -> Tensor:
        previous = (
            torch.zeros_like(self.codebook[0]) if self.code is None else self.codebook[self.code]
        )
        run = torch.tensor(self.run, device=previous.device)
        return self.talker.cue(self.windows[self.begun], run, previous)[None, None]

    def _choose(self, move_logits: Tensor, query: Tensor) -> int:
        """Draw a token, and move the pointer if it is a new code."""
        chances = (
            self._chances(move_logits.flatten().softmax(0), self.keys @ query.flatten())
            .cpu()
            .numpy()
        )
        if self.temperature:
            totals = chances.cumsum(dtype=np.float64)
            token = int(totals.searchsorted(self.random.random() * totals[-1], side="right"))
        else:
            token = int(chances.argmax())
        if token == self.code:
            self.run += 1
        else:
            self.begun, self.run, self.code = min(self.begun + 1, len(self.windows) - 1), 1, token
        return token

    def _chances(self, moves: Tensor, code_logits: Tensor) -> Tensor:
        """Over the codes, then EOS for the main talker.

        Temperature sharpens which code comes next and not when, which would slow the speech.
        """
        if self.code is not None:
            code_logits[self.code] = -torch.inf
        chances = moves[CHANGE] * (code_logits / (self.temperature or 1)).softmax(0)
        if self.code is not None:
            chances[self.code] = moves[REPEAT]
        return torch.cat([chances, moves[END:]])
