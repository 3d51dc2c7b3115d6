"""The rows of a round's tables."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from readback.score.rules import RulesName
from readback.texts.language import Language
from readback.texts.text import Role

Stop = Literal["EOS", "CAP_WITHOUT_EOS", "ABNORMAL", "FIXED_LENGTH", "UNKNOWN"]
OutputRole = Literal[Role, "control"]
Cause = Literal["plan", "fallback", "retry"]
Span = tuple[float, float]  # from and to, in seconds
Content = Literal["intact", "disputed", "faulty"]
FindingKind = Literal[
    "missing_start", "missing_end", "skipped", "repeated", "extra_speech", "wrong_words",
    "short_error", "wordless_sound", "quiet_tail", "quiet_gap", "clipping",
    "asr_loop", "asr_cap", "asr_invention",
]  # fmt: skip
Standing = Literal["confirmed", "disputed", "minor"]
Outcome = Literal["complete", "capped", "abnormal", "disputed"]


class OutputKey(NamedTuple):
    text_id: str
    system: str
    route: str
    seed: int

    def __str__(self) -> str:
        return f"text {self.text_id}, system {self.system}, route {self.route}, seed {self.seed}"


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def sounds(self) -> "Sequence[Sound]":
        """The audio that the store must still have for this record to be of use."""
        return ()


class Row(Record):
    text_id: str
    system: str
    route: str
    seed: int

    @property
    def key(self) -> OutputKey:
        return OutputKey(self.text_id, self.system, self.route, self.seed)


class Sound(Record):
    wav: str  # within the round's folder
    sha256: str
    samples: int
    sample_rate: int = Field(gt=0)

    @property
    def seconds(self) -> float:
        return self.samples / self.sample_rate


def wav_path(sha256: str) -> str:
    """Named by content, so that any text id is safe and equal audio is kept once."""
    return f"audio/{sha256[:24]}.wav"


class BlockLog(Record):
    """One solve of a block flow model."""

    confidences: list[float]  # of each frame
    end: int | None = Field(ge=0)  # the first end frame, whether it was kept or not
    kept: int
    discarded: int
    cut: bool  # whether it kept fewer than its end and the cap allowed

    def spoken(self) -> list[float]:
        """The confidences up to and with its end frame."""
        return self.confidences if self.end is None else self.confidences[: self.end + 1]


class Take(Sound):
    """What one call gave."""

    text: str
    stop: Stop
    reason: str | None
    fault: str | None  # what the system itself reported, verbatim
    steps: int | None
    cap: int | None
    tokens: list[int] | None
    blocks: list[BlockLog] | None = None
    request_seed: int | None
    peak: float  # before clipping to full scale
    clipped: int
    generate_seconds: float | None = Field(ge=0)
    batch_size: int | None = Field(None, ge=1)  # of the batch that it was made in, if any
    batch_seconds: float | None = Field(None, ge=0)
    timing: str
    hardware: str
    libraries: str
    peak_memory_mb: int | None


class Answer(Record):
    """Each attempt at one piece, the last being used. This is what the store keeps."""

    takes: list[Take]

    def sounds(self) -> Sequence[Sound]:
        return self.takes


class Request(Take, Row):
    piece: int
    attempt: int
    cause: Cause
    used: bool
    reused: bool


class Waveform(Record):
    tail_seconds: float  # how long the end stays quiet
    pauses: list[Span]
    clipping: list[Span]


class Joined(Waveform, Sound, Row):
    """An output before anything has judged it."""

    language: Language
    role: OutputRole


class Output(Joined):
    stop: Stop
    content: Content
    outcome: Outcome


class Hearing(Record):
    """What an ASR made of one audio file."""

    text: str
    heard_seconds: float
    hit_cap: bool
    capped_calls: list[int]
    capped_spans: list[Span]
    words: list[str]
    word_spans: list[Span]
    looped: bool
    hardware: str
    libraries: str


class Transcript(Hearing, Row):
    asr: str


class Score(Row):
    asr: str
    rules: RulesName
    n: int
    s: int
    d: int
    i: int
    errors_by_tenth: list[int]  # of the reference


class Finding(Record):
    """Something that went wrong, as one ASR or the waveform shows it."""

    incident: int  # shared by an output's findings about one place
    kind: FindingKind
    standing: Standing  # of the incident
    asr: str | None  # None for the waveform
    expected: str  # the text from text_start to text_end
    heard: str
    text_start: int
    text_end: int
    piece: int
    start_seconds: float
    end_seconds: float


class FindingRow(Finding, Row):
    pass


class Reading(Record):
    """What a measure made of one audio file."""

    values: dict[str, float] = Field({})  # without the quantities that are undefined for it
    reason: str | None = None  # why there are none


class Measurement(Row):
    measure: str
    quantity: str
    value: float | None
    reason: str | None
    reference_sha256: str | None
    hardware: str
    libraries: str
