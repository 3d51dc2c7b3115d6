"""What the page's script needs to show each output."""

from base64 import b64encode
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from readback.audio import Audio
from readback.findings.witness import Witness
from readback.plan.plan import Plan
from readback.progress import track
from readback.report.marks import flags, marked
from readback.report.wording import KIND_NAMES, tell
from readback.speak.join import piece_spans, used_pieces
from readback.store.folder import RoundFolder
from readback.store.records import Request
from readback.store.tables import Tables, by_output

_PEAKS = 480
_EXAMPLES = 3


def listing(plan: Plan, tables: Tables, folder: RoundFolder) -> dict[str, Any]:
    planned = {each.key: each for each in plan.outputs()}
    texts = {
        text: number
        for number, text in enumerate(dict.fromkeys(each.text for each in planned.values()))
    }
    requests, transcripts = by_output(tables.requests), by_output(tables.transcripts)
    findings = by_output(tables.findings)
    scores = {(row.key, row.asr): row for row in tables.scores if row.rules == plan.round.rules[0]}
    peaks = cache(_peaks)
    outputs = []
    for output in track(tables.outputs, "report"):
        text, _, route, *_ = planned[output.key]
        pieces = used_pieces(requests[output.key])
        spans = piece_spans(pieces, output.sample_rate, route.gap_ms)
        heard = [
            {"asr": row.asr, "parts": marked(witness), "flags": flags(witness)}
            | scores[output.key, row.asr].model_dump(include=set("nsdi"))
            for row in transcripts[output.key]
            for witness in [Witness(row.asr, row, text.text, text.language)]
        ]
        outputs.append(
            output.model_dump(include={"system", "route", "seed", "role", "stop", "outcome", "wav"})
            | {
                "text": texts[text],
                "seconds": round(output.seconds, 2),
                "peaks": peaks(folder.root / output.wav),
                "pieces": [
                    _call(piece) | {"start": round(start, 2), "end": round(end, 2)}
                    for piece, (start, end) in zip(pieces, spans, strict=True)
                ],
                "unused": [
                    _call(each) | {"wav": each.wav}
                    for each in requests[output.key]
                    if not each.used
                ],
                "findings": [
                    told._asdict() | {"name": KIND_NAMES[told.kind], "when": told.when}
                    for told in tell(findings[output.key])
                ],
                "heard": heard,
                "showcase": output.role != "control" and text.id in plan.round.showcases,
            }
        )
    return {
        "texts": [text.model_dump(include={"id", "text", "language"}) for text in texts],
        "outputs": outputs,
        "examples": _examples(outputs),
    }


def _call(request: Request) -> dict[str, Any]:
    return request.model_dump(include={"piece", "text", "cause", "stop", "reason", "steps", "cap"})


def _peaks(wav: Path) -> str:
    """The loudest sample of each stretch, as a byte, with the loudest of all at 255."""
    samples = Audio.read(wav).samples
    if not len(samples):
        return ""
    starts = np.arange(_PEAKS) * len(samples) // _PEAKS
    extremes = [each.reduceat(samples, starts) for each in (np.maximum, np.minimum)]
    peaks = np.abs(np.array(extremes, int)).max(axis=0)
    return b64encode((peaks * 255 // max(peaks.max(), 1)).astype(np.uint8).tobytes()).decode()


def _examples(outputs: list[dict[str, Any]]) -> list[int]:
    """Of the outputs that are not complete, the first with each kind of leading finding."""
    firsts: dict[str, int] = {}
    for number, output in enumerate(outputs):
        if (
            output["outcome"] != "complete"
            and output["role"] != "control"
            and not output["showcase"]
        ):
            kinds = [each["kind"] for each in output["findings"] if each["standing"] != "minor"]
            firsts.setdefault(kinds[0] if kinds else output["stop"], number)
    return list(firsts.values())[:_EXAMPLES]
