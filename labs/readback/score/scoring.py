"""The score stage. The audit calls the same two functions."""

from functools import cache

from readback.plan.plan import Plan
from readback.progress import track
from readback.score.edits import score
from readback.score.outcomes import judge
from readback.store.records import Joined, Output, Request, Score, Transcript
from readback.store.tables import by_output


def score_transcripts(plan: Plan, transcripts: list[Transcript]) -> list[Score]:
    texts = {text.id: text for text in plan.texts}
    score_once = cache(score)  # routes, seeds and ASRs often give the same transcript
    return [
        Score(
            **transcript.key._asdict(),
            asr=transcript.asr,
            rules=rules,
            **score_once(text.text, transcript.text, text.language, rules)._asdict(),
        )
        for transcript in track(transcripts, "score")
        for text in [texts[transcript.text_id]]
        for rules in plan.round.rules
    ]


def judge_outputs(
    plan: Plan, joined: list[Joined] | list[Output], requests: list[Request], scores: list[Score]
) -> list[Output]:
    used = by_output(request for request in requests if request.used)
    deciding = by_output(each for each in scores if each.rules == plan.round.rules[0])
    return [
        judge(
            output,
            [request.stop for request in used[output.key]],
            deciding[output.key],
            plan.round.thresholds,
        )
        for output in joined
    ]
