"""The talker network: an autoregressive codec model with a main talker and a sub-talker.

A main step makes FRAMES_PER_STEP frame codes. The main talker picks the first, or EOS; the
sub-talker picks the rest. Attention is hard and monotonic: the model reads the phoneme id under
a pointer, and the pointer moves on whenever the code changes.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import safetensors.torch
from torch import Tensor, nn

from readback.models.codebook import Codebook
from readback.models.layers import ConvStack
from readback.models.weights import read_shape, save_weights

FRAMES_PER_STEP = 7  # 12.3 steps a second, close to Qwen3-TTS's 12.5
REPEAT, CHANGE, END = range(3)  # what a frame does; only the main talker may END
_PHONEME_IDS = 256
_LONGEST_RUN = 31  # frames on one code that the model can tell apart


@dataclass(frozen=True)
class TalkerShape:
    codes: int = 4096  # EOS is the token after the last code
    components: int = 16
    width: int = 192
    sub_width: int = 128
    query_width: int = 48
    dilations: tuple[int, ...] = (1, 1, 2, 2, 4, 1)


class Head(nn.Module):
    """A recurrent state and a frame's cue to logits of its move, and a query over the codes."""

    def __init__(self, state_width: int, moves: int, shape: TalkerShape) -> None:
        super().__init__()
        self.sizes = [moves, shape.query_width]
        self.state = nn.Linear(state_width, shape.width)
        self.feed = nn.Sequential(
            nn.LayerNorm(shape.width),
            nn.Linear(shape.width, 256),
            nn.GELU(),
            nn.Linear(256, sum(self.sizes)),
        )

    def forward(self, state: Tensor, cue: Tensor) -> tuple[Tensor, Tensor]:
        return self.feed(self.state(state) + cue).split(self.sizes, -1)


class Talker(nn.Module):
    def __init__(self, shape: TalkerShape) -> None:
        super().__init__()
        self.shape = shape
        width = shape.width
        self.codec = Codebook(shape.codes, shape.components)
        self.phonemes = nn.Embedding(_PHONEME_IDS, width)
        self.blocks = ConvStack(width, shape.dilations)
        self.norm = nn.LayerNorm(width)
        self.window = nn.Conv1d(width, width, 2, padding=1)
        self.run = nn.Embedding(_LONGEST_RUN + 1, width)
        self.previous = nn.Linear(shape.components, width)
        self.history = nn.Linear(FRAMES_PER_STEP * shape.components, width)
        self.main = nn.GRU(width, width, batch_first=True)
        self.main_head = Head(width, 3, shape)
        self.handover = nn.Sequential(nn.Linear(width, shape.sub_width), nn.Tanh())
        self.sub = nn.GRU(width, shape.sub_width, batch_first=True)
        self.sub_head = Head(shape.sub_width, 2, shape)
        # Keys come from where a code lies, so that near codes learn from each other.
        self.keys = nn.Sequential(
            nn.Linear(shape.components, 256), nn.GELU(), nn.Linear(256, shape.query_width)
        )
        self.side = nn.Linear(width, shape.components + 1)  # an id's point and log duration

    @property
    def eos(self) -> int:
        return self.shape.codes

    def read(self, ids: Tensor, present: Tensor) -> Tensor:
        """[batch, ids] to [batch, ids, width]; `present` is false on padding."""
        return self.norm(self.blocks(self.phonemes(ids), present)) * present[..., None]

    def windows(self, text: Tensor) -> Tensor:
        """[batch, ids + 1, width]: row n shows the nth id begun and the one after it."""
        return self.window(text.mT).mT

    def cue(self, window: Tensor, run: Tensor, previous: Tensor) -> Tensor:
        """What is known before a frame: the text there, the last code's point, and its run."""
        return window + self.run(run.clamp(max=_LONGEST_RUN)) + self.previous(previous)

    def code_keys(self) -> Tensor:
        """[codes, query_width]"""
        return self.keys(self.codec.codebook)

    def main_steps(self, cues: Tensor, last_points: Tensor, state: Tensor | None = None) -> Tensor:
        """States [batch, steps, width] from each step's first cue and the step before's points."""
        return self.main(cues + self.history(last_points.flatten(-2)), state)[0]

    def save(self, path: Path) -> None:
        save_weights(path, self.state_dict(), self.shape)

    @classmethod
    def load(cls, path: Path) -> Self:
        talker = cls(TalkerShape(**read_shape(path)))
        talker.load_state_dict(safetensors.torch.load_file(path))
        return talker.eval()
