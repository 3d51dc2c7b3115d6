"""The join stage: each output's pieces become one waveform."""

from collections.abc import Iterable

from readback.audio import Audio, concatenate
from readback.plan.plan import Plan
from readback.progress import track
from readback.store.content import Store
from readback.store.records import Joined, Request
from readback.store.tables import by_output


def join(plan: Plan, requests: list[Request], store: Store) -> list[Joined]:
    grouped, outputs = by_output(requests), []
    for output in track(list(plan.outputs()), "join"):
        pieces = [
            Audio.read(store.wav(request.sha256)) for request in used_pieces(grouped[output.key])
        ]
        audio = concatenate(pieces, output.route.gap_ms)
        outputs.append(
            Joined(
                **output.key._asdict(),
                **vars(store.put(audio)),
                language=output.text.language,
                role=output.text.role,
                tail_seconds=audio.tail_seconds(),
            )
        )
    return outputs


def used_pieces(requests: Iterable[Request]) -> list[Request]:
    return sorted(
        (request for request in requests if request.used), key=lambda request: request.piece
    )
