"""Outcomes and tables from made-up rows, against figures worked out by hand."""

import pytest

from readback.judge.outcomes import judge
from readback.judge.summaries import summarise
from readback.plan.check import freeze_round
from readback.plan.plan import Plan
from readback.store.records import Finding, Output, OutputKey, Request, Score
from readback.store.summary_files import to_csv
from readback.store.tables import Tables
from support import write_json_lines

SOUND = {"wav": "w", "sha256": "h", "samples": 200, "sample_rate": 100}


def output(key, stops):
    role = "regression" if key.text_id == "r" else "main"
    sound = SOUND | {"tail_seconds": 0, "pauses": [], "clipping": []}
    return Output(**key._asdict(), **sound, **judge(stops, [])._asdict(), language="en", role=role)


def scored(key, **fields):
    blank = {
        "asr": "x",
        "rules": "spoken",
        "n": 20,
        "s": 0,
        "d": 0,
        "i": 0,
        "errors_by_tenth": [0] * 10,
    }
    return Score(**key._asdict(), **blank | fields)


def request(key, piece, stop, steps, seconds):
    constant = dict.fromkeys(["reason", "fault", "tokens", "request_seed"]) | {
        "timing": "latency",
        "hardware": "cpu",
        "libraries": "",
    }
    zeros = dict.fromkeys(["attempt", "peak", "clipped", "peak_memory_mb", "reused"], 0)
    return Request(
        **key._asdict(),
        **SOUND,
        **constant,
        **zeros,
        piece=piece,
        cause="plan",
        used=True,
        text="=Next,",
        stop=stop,
        steps=steps,
        cap=192,
        generate_seconds=seconds,
    )


def finding(standing, asr="x"):
    return Finding.model_construct(standing=standing, asr=asr)


@pytest.mark.parametrize(
    ("stops", "findings", "expected"),
    [
        (["EOS"], [finding("minor")], ("EOS", "intact", "complete")),
        (["EOS", "CAP_WITHOUT_EOS", "ABNORMAL"], [], ("CAP_WITHOUT_EOS", "intact", "capped")),
        (["EOS"], [finding("confirmed"), finding("disputed")], ("EOS", "faulty", "abnormal")),
        (["EOS"], [finding("disputed")], ("EOS", "disputed", "disputed")),
        (["EOS", "ABNORMAL"], [], ("ABNORMAL", "intact", "abnormal")),
        (["FIXED_LENGTH"], [finding("confirmed", None)], ("FIXED_LENGTH", "intact", "abnormal")),
        (["UNKNOWN"], [], ("UNKNOWN", "intact", "complete")),
    ],
)
def test_outcomes(stops, findings, expected):
    assert judge(stops, findings) == expected


@pytest.fixture
def summaries(tmp_path):
    write_json_lines(tmp_path / "t.jsonl", [{"id": id_, "text": id_} for id_ in "abr"])
    (tmp_path / "r.yaml").write_text(
        "{texts: t.jsonl, systems: talker, "
        "routes: [whole, segment], rules: [spoken, seed-tts-eval]}"
    )
    tables = Tables([], [], [], [], [], [], [])
    for text, route, n, s, calls in [
        ("a", "whole", 2, 2, [("EOS", 10, 1.0)]),
        ("b", "whole", 18, 0, [("EOS", 50, 5.0)]),
        ("r", "whole", 9, 9, [("CAP_WITHOUT_EOS", 192, 99.0)]),
        ("a", "segment", 2, 0, [("EOS", 10, 1.0)]),
        ("b", "segment", 18, 3, [("EOS", 20, 2.0), ("CAP_WITHOUT_EOS", 192, 9.0)]),
        ("r", "segment", 9, 0, [("EOS", 30, 3.0)]),
    ]:
        key = OutputKey(text, "talker", route, 1)
        tables.requests.extend(request(key, piece, *call) for piece, call in enumerate(calls))
        tables.scores.extend(
            scored(key, rules=rules, n=n, s=s) for rules in ("spoken", "seed-tts-eval")
        )
        tables.outputs.append(output(key, [call[0] for call in calls]))
    frozen = freeze_round(tmp_path / "r.yaml", tmp_path)
    return summarise(Plan.model_construct(**vars(frozen), end_tokens={"talker": 4096}), tables)


def columns(table, names):
    return [tuple(row.values()) for row in table.select(names.split()).to_pylist()]


def test_rates_are_pooled_without_the_regression_text(summaries):
    assert columns(summaries["errors"], "route outputs all_eos n errors rate") == [
        ("whole", 2, 2, 20, 2, 0.1),
        ("segment", 2, 1, 20, 3, 0.15),
    ]
    assert set(columns(summaries["regression"], "text_id route s")) == {
        ("r", "whole", 9),
        ("r", "segment", 0),
    }


def test_seed_tts_eval_takes_the_mean_of_texts(summaries):
    assert columns(summaries["sensitivity"], "rules rate difference")[:2] == [
        ("spoken", 0.1, 0),
        ("seed-tts-eval", 0.5, 0.4),
    ]


def test_paired_counts(summaries):
    assert columns(summaries["paired"], "route baseline quantity better worse tie verdict") == [
        ("segment", "whole", "complete", 0, 1, 1, "unclear"),
        *[("segment", "whole", "error_rate", 1, 1, 0, "unclear")] * 2,
        ("segment", "whole", "generate_seconds", 0, 1, 1, "unclear"),
    ]


def test_costs_count_failed_tails(summaries):
    names = (
        "route requests eos steps allowed_steps generate_seconds audio_seconds first_piece_seconds"
    )
    assert columns(summaries["costs"], names) == [
        ("whole", 2, 2, 60, 384, 6, 4, 3),
        ("segment", 3, 2, 222, 576, 12, 4, 1.5),
    ]


def test_every_request_without_eos_is_listed_and_its_text_is_no_formula(summaries):
    assert columns(summaries["without_eos"], "text_id route piece") == [
        ("r", "whole", 0),
        ("b", "segment", 1),
    ]
    assert ',"\'=Next,",' in to_csv(summaries["without_eos"]).decode()
