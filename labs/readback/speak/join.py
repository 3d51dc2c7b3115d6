"""The join stage: each output's pieces become one waveform."""

from collections.abc import Iterable

from readback.audio import Audio, concatenate, gap_samples
from readback.errors import InputError
from readback.plan.plan import Plan
from readback.progress import track
from readback.store.content import Store
from readback.store.records import Joined, Request, Span
from readback.store.tables import by_output
from readback.waveform import inspect


def join(plan: Plan, requests: list[Request], store: Store) -> list[Joined]:
    grouped, outputs = by_output(requests), []
    for output in track(list(plan.outputs()), "join"):
        pieces = [
            Audio.read(store.wav(request.sha256)) for request in used_pieces(grouped[output.key])
        ]
        if len({piece.rate for piece in pieces if len(piece.samples)}) > 1:
            raise InputError(f"{output.key}: the system gave its pieces at different sample rates")
        audio = concatenate(pieces, output.route.gap_ms)
        outputs.append(
            Joined(
                **output.key._asdict(),
                **vars(store.put(audio)),
                language=output.text.language,
                role=output.role,
                **vars(inspect(audio)),
            )
        )
    return outputs


def piece_spans(pieces: Iterable[Request], rate: int, gap_ms: int) -> list[Span]:
    """Where each piece lies in its output."""
    spans, start = [], 0
    for piece in pieces:
        spans.append((start / rate, (start + piece.samples) / rate))
        start += piece.samples + gap_samples(rate, gap_ms)
    return spans


def used_pieces(requests: Iterable[Request]) -> list[Request]:
    return sorted(
        (request for request in requests if request.used), key=lambda request: request.piece
    )
