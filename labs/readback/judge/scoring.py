"""The score stage. The audit calls the same functions."""

from collections.abc import Sequence
from functools import cache

from readback.findings.examine import examine
from readback.judge.outcomes import judge
from readback.plan.plan import Plan
from readback.progress import track
from readback.score.edits import score
from readback.speak.join import piece_spans, used_pieces
from readback.store.records import FindingRow, Joined, Output, Request, Score, Transcript
from readback.store.tables import by_output


def score_transcripts(plan: Plan, transcripts: list[Transcript]) -> list[Score]:
    texts = {output.key: output.text for output in plan.outputs()}
    score_once = cache(score)  # routes, seeds and ASRs often give the same transcript
    return [
        Score(
            **transcript.key._asdict(),
            asr=transcript.asr,
            rules=rules,
            **score_once(text.text, transcript.text, text.language, rules)._asdict(),
        )
        for transcript in track(transcripts, "score")
        for text in [texts[transcript.key]]
        for rules in plan.round.rules
    ]


def judge_outputs(
    plan: Plan, joined: Sequence[Joined], requests: list[Request], transcripts: list[Transcript]
) -> tuple[list[Output], list[FindingRow]]:
    planned = {output.key: output for output in plan.outputs()}
    calls, heard = by_output(requests), by_output(transcripts)
    outputs, rows = [], []
    for output in track(joined, "findings"):
        text, route = planned[output.key].text, planned[output.key].route
        pieces = used_pieces(calls[output.key])
        findings = examine(
            text.text,
            text.language,
            {transcript.asr: transcript for transcript in heard[output.key]},
            output,
            piece_spans(pieces, output.sample_rate, route.gap_ms),
            plan.round.thresholds,
        )
        judgement = judge([piece.stop for piece in pieces], findings)
        outputs.append(Output(**vars(output) | judgement._asdict()))
        rows += [FindingRow(**output.key._asdict(), **vars(finding)) for finding in findings]
    return outputs, rows
