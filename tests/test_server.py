import json
import os
import socket
import threading

import numpy as np
import pytest
import soundfile

from readback.errors import InputError
from readback.models.piper_voice import SeededPiper
from speech_server import serving
from support import generated, readback, refused, run_round, table, write_json_lines

KEY = "sk-test-0123456789abcdef"
SENTENCE = "The water is cold today."


@pytest.fixture(scope="module")
def piper(voice):
    return SeededPiper(voice)


@pytest.fixture
def server(piper):
    with serving(piper) as server:
        yield server


def round_for(server, home, texts, **keys):
    write_json_lines(
        home / "t.jsonl", [{"id": str(id_), "text": text} for id_, text in texts.items()]
    )
    system = {
        "name": "served",
        "kind": "openai",
        "url": f"http://127.0.0.1:{server.server_port}/v1",
        "model": "piper",
        "voice": "lj",
    }
    return f"texts: t.jsonl\nsystems: [{json.dumps(system | keys)}]"


def test_a_reply_past_the_limit_costs_its_request_and_is_not_asked_again(server, tmp_path):
    soundfile.write(tmp_path / "long.flac", np.zeros(6 * 3600 * 100 + 1, np.int16), 100)
    texts = {"a": "It never ends.", "b": "It is small, but long."}
    server.script = {texts["a"]: ["endless"], texts["b"]: [tmp_path / "long.flac"]}
    endless, long = generated(tmp_path, round_for(server, tmp_path, texts))
    assert "a reply of more than 512 MB" in endless.reason
    assert "audio longer than 6 hours" in long.reason


def test_a_round_survives_each_fault_and_keeps_no_key(server, tmp_path):
    faults = {
        "busy": 429,
        "broken": 500,
        "slow": "hang",
        "gone": "drop",
        "empty": "empty",
        "streamed": b"\xff" * 4,
    }
    texts = {name: f"We say that this one is {name}." for name in [*faults, "hopeless"]}
    server.script = {texts[name]: [fault] for name, fault in faults.items()} | {
        texts["hopeless"]: [500] * 3
    }
    content = round_for(server, tmp_path, texts, key_env="SPEECH_KEY", timeout_seconds=3, retries=2)
    folder = run_round(
        tmp_path, content + "\nasrs: whisper-tiny", env=os.environ | {"SPEECH_KEY": KEY}
    )

    outputs = table(folder, "outputs")
    assert list(outputs["outcome"]) == ["complete"] * 6 + ["abnormal"]
    assert list(outputs["stop"]) == ["UNKNOWN"] * 6 + ["ABNORMAL"]
    requests = table(folder, "requests")
    failed = requests[~requests["used"]].drop_duplicates("text_id").set_index("text_id")
    assert failed["reason"].to_dict() == {
        "busy": "error: HTTP 429 Slow down",
        "broken": "error: HTTP 500 Refused: Bearer [key]",
        "slow": "error: no answer in 3 s",
        "gone": "error: the connection was dropped",
        "empty": "error: an empty body",
        "hopeless": "error: HTTP 500 Refused: Bearer [key]",
    }
    asked, asked_again = (at for _, body, _, at in server.seen if body["input"] == texts["busy"])
    assert asked_again - asked >= 1 <= failed["generate_seconds"]["busy"]
    (cost,) = table(folder, "costs").itertuples()
    assert (cost.requests, cost.generate_seconds) == (
        14,
        pytest.approx(requests["generate_seconds"].sum()),
    )
    assert table(folder, "outcomes")["unknown_stop"].item() == 6
    assert (
        table(folder, "scores").query("text_id == 'hopeless'")[["n", "d"]].to_numpy().tolist()
        == [[7, 7]] * 2
    )

    assert {(path, key) for path, _, key, _ in server.seen} == {
        ("/v1/audio/speech", f"Bearer {KEY}")
    }
    assert not [
        path
        for path in (tmp_path / "results").rglob("*")
        if path.is_file() and KEY.encode() in path.read_bytes()
    ]


@pytest.mark.parametrize(
    ("fault", "reasons"),
    [
        (b"\0" * 4, []),
        ("half", ["the connection was dropped"]),
        ("trickle", ["no answer in 2 s"]),
        ("no frames", ["empty audio"]),
        ("html", ["not audio: <html>Sign in</html>"]),
    ],
)
def test_no_damaged_reply_passes_for_speech(server, piper, tmp_path, fault, reasons):
    server.script = {SENTENCE: [fault]}
    *failed, used = generated(
        tmp_path, round_for(server, tmp_path, {1: SENTENCE}, timeout_seconds=2)
    )
    assert [each.reason.removeprefix("error: ") for each in failed] == reasons
    assert (used.stop, used.samples) == ("UNKNOWN", len(piper.say(SENTENCE, 1)))


@pytest.mark.parametrize("status", [307, 400, 503])
def test_a_refusal_a_redirect_or_an_hours_wait_is_not_tried_again(server, tmp_path, status):
    server.script = {SENTENCE: [status]}
    (request,) = generated(tmp_path, round_for(server, tmp_path, {1: SENTENCE}))
    assert request.reason.startswith(f"error: HTTP {status}")


def test_work_is_reused_only_to_resume_unless_a_revision_is_stated(server, tmp_path):
    def reused(run, **keys):
        return generated(
            tmp_path, round_for(server, tmp_path, {1: SENTENCE}, retries=0, **keys), run
        )[0].reused

    server.script = {SENTENCE: [500]}
    assert [reused("one"), reused("one"), reused("one"), reused("two")] == [
        False,
        False,
        True,
        False,
    ]
    assert [
        reused("three", revision="a"),
        reused("four", revision="a"),
        reused("five", revision="b"),
    ] == [False, True, False]


def test_requests_run_together_and_say_so(server, tmp_path):
    texts = {n: f"Line {n}." for n in range(3)}
    server.barrier, server.script = (
        threading.Barrier(3),
        {text: ["together"] for text in texts.values()},
    )
    requests = generated(tmp_path, round_for(server, tmp_path, texts, concurrency=3, retries=0))
    assert [(each.text, each.stop, each.timing) for each in requests] == [
        (text, "UNKNOWN", "concurrent") for text in texts.values()
    ]


def test_openais_key_is_not_sent_to_other_servers(server, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    generated(tmp_path, round_for(server, tmp_path, {1: SENTENCE}, extra={"speed": 1.5}))
    _, body, key, _ = server.seen[-1]
    assert key is None
    assert body == {
        "model": "piper",
        "voice": "lj",
        "input": SENTENCE,
        "response_format": "wav",
        "speed": 1.5,
    }


def test_a_refused_key_stops_the_round(server, tmp_path):
    server.usual = 401
    (tmp_path / "r.yaml").write_text(
        round_for(server, tmp_path, {1: SENTENCE, 2: "Two."}, key_env="SPEECH_KEY")
    )
    assert "set the environment variable SPEECH_KEY" in refused(
        readback("run", "r.yaml", cwd=tmp_path)
    )
    run = readback("run", "r.yaml", cwd=tmp_path, env=os.environ | {"SPEECH_KEY": KEY})
    assert refused(run).endswith("HTTP 401 Refused: Bearer [key]")
    assert len(server.seen) == 1


def test_a_server_that_is_not_there_stops_the_round(server, tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/v1"
        with pytest.raises(InputError, match="cannot connect"):
            generated(tmp_path, round_for(server, tmp_path, {1: SENTENCE}, url=url, retries=0))


@pytest.mark.parametrize(
    "keys",
    [
        {"url": f"http://me:{KEY}@127.0.0.1/v1"},
        {"url": f"http://127.0.0.1/v1?key={KEY}"},
        {"key_env": KEY},
    ],
)
def test_a_key_in_the_round_file_is_refused_and_not_repeated(server, tmp_path, keys):
    with pytest.raises(InputError, match=r"r\.yaml:2") as refusal:
        generated(tmp_path, round_for(server, tmp_path, {1: SENTENCE}, **keys))
    assert KEY not in str(refusal.value)
