import json

import numpy as np
import pytest
import soundfile
import soxr

from readback.audio import Audio
from readback.errors import InputError
from readback.models.piper_voice import SeededPiper
from readback.report.terminal import summary
from readback.store.content import Store
from support import (
    generated,
    readback,
    shared,
    staged_round,
    succeeded,
    table,
    write_json_lines,
)

SENTENCE = "We walked along the river and then we went home."
TONE = np.sin(np.arange(24_000) / 9) / 2


def round_for(home, ids, **keys):
    write_json_lines(home / "t.jsonl", [{"id": id_, "text": SENTENCE} for id_ in ids])
    system = {"name": "studio", "kind": "recordings", "folder": "wavs"} | keys
    return f"texts: t.jsonl\nsystems: [{json.dumps(system)}]"


@pytest.fixture
def wavs(tmp_path):
    (tmp_path / "wavs").mkdir()
    return tmp_path / "wavs"


def test_a_round_on_audio_from_anywhere(voice, wavs, tmp_path):
    speech = SeededPiper(voice).say(SENTENCE, 1) * 0.8
    (wavs / "a").mkdir()
    for name, rate, channels in [
        ("phone.wav", 8000, 1),
        ("a/b.FLAC", 48_000, 2),
        ("第一章.mp3", 44_100, 2),
        ("v1.2.ogg", 16_000, 1),
    ]:
        soundfile.write(
            wavs / name, np.tile(soxr.resample(speech, 22_050, rate)[:, None], channels), rate
        )
    soundfile.write(wavs / "tail.wav", np.pad(speech, (0, 22_050 * 3)), 22_050)
    soundfile.write(wavs / "half.wav", speech[: len(speech) // 2], 22_050)
    (wavs / "cut.wav").write_bytes((wavs / "phone.wav").read_bytes()[:20])
    soundfile.write(tmp_path / "outside.wav", speech, 22_050)
    ids = ["phone", "a/b", "第一章", "v1.2", "tail", "half", "cut", "absent", "../outside"]
    folder = staged_round(tmp_path, round_for(tmp_path, ids) + "\nasrs: whisper-tiny")

    assert list(table(folder, "outputs")["outcome"]) == ["complete"] * 4 + ["abnormal"] * 5
    requests = table(folder, "requests").set_index("text_id")
    assert list(requests["stop"]) == ["UNKNOWN"] * 6 + ["ABNORMAL"] * 3
    assert requests["reason"]["cut"].startswith("cut.wav is not audio")
    assert requests["reason"]["absent"] == "missing file: absent.wav"
    assert "Abnormal requests: 3. The first is studio on cut: cut.wav is not" in summary(folder)
    assert table(folder, "errors")["n"].item() == 90
    assert table(folder, "costs")[["generate_seconds", "real_time_factor"]].isna().all(axis=None)

    soundfile.write(wavs / "absent.wav", speech, 22_050)
    succeeded(readback("run", "r.yaml", cwd=tmp_path))
    assert table(folder, "outputs").set_index("text_id")["outcome"]["absent"] == "complete"


def test_sidecars_give_stops_and_costs(wavs, tmp_path):
    sidecars = {
        "ended": {"tokens": [7] * 67 + [2150], "cap": 768, "seconds": 6.8},
        "runaway": {"tokens": [7] * 768, "cap": 768, "seconds": 76.8},
        "timed": {"seconds": 1},
    }
    for name, sidecar in sidecars.items():
        soundfile.write(wavs / f"{name}.wav", TONE, 24_000)
        (wavs / f"{name}.json").write_text(json.dumps(sidecar), "utf-8-sig")
    with pytest.raises(InputError, match="needs `eos_token`"):
        generated(tmp_path, round_for(tmp_path, sidecars))
    folder = staged_round(
        tmp_path, round_for(tmp_path, sidecars, eos_token=2150) + "\nasrs: whisper-tiny"
    )
    assert list(table(folder, "requests")["stop"]) == ["EOS", "CAP_WITHOUT_EOS", "UNKNOWN"]
    assert table(folder, "costs")[["steps", "generate_seconds"]].to_numpy().tolist() == [
        [836, 84.6]
    ]


def test_sample_formats_and_a_streamed_header_give_the_same_audio(wavs, tmp_path):
    for subtype in ("PCM_16", "PCM_24", "FLOAT"):
        soundfile.write(wavs / f"{subtype}.wav", TONE, 24_000, subtype)
    wav = (wavs / "PCM_16.wav").read_bytes()
    for name, length in [("ones", b"\xff" * 4), ("zeros", b"\0" * 4)]:
        (wavs / f"{name}.wav").write_bytes(wav[:40] + length + wav[44:])
    for request in generated(tmp_path, round_for(tmp_path, [file.stem for file in wavs.iterdir()])):
        samples = Audio.read(Store.of(tmp_path).wav(request.sha256)).samples
        np.testing.assert_allclose(samples / 32_768, TONE, atol=2 / 32_768)


@pytest.mark.parametrize(
    ("files", "more", "message"),
    [
        (["other.wav"], "", "has no recording of any text; name each like a.wav"),
        (["a.wav", "a.mp3"], "", "has both a.mp3 and a.wav"),
        (["a.wav", "a.json"], "", r"a\.json: Invalid JSON"),
        (["a.wav"], "\nroutes: segment", "cannot be sent the pieces"),
    ],
)
def test_a_folder_that_cannot_be_right_is_refused(wavs, tmp_path, files, more, message):
    for name in files:
        (wavs / name).touch()
    with pytest.raises(InputError, match=message):
        generated(tmp_path, round_for(tmp_path, ["a"]) + more)


def test_human_speech_keeps_its_samples(tmp_path):
    speech = shared("speech")
    system = json.dumps({"name": "people", "kind": "recordings", "folder": str(speech)})
    requests = generated(
        tmp_path, f"texts: {json.dumps(str(speech / 'transcripts.jsonl'))}\nsystems: [{system}]"
    )
    assert len(requests) == 14
    for request in requests:
        (original,) = speech.glob(f"{request.text_id}.*")
        assert np.array_equal(
            Audio.read(Store.of(tmp_path).wav(request.sha256)).samples, Audio.read(original).samples
        )


def test_a_system_with_no_audio_at_all_has_no_real_time_factor(wavs, tmp_path):
    soundfile.write(wavs / "a.wav", TONE[:0], 24_000)
    (wavs / "a.json").write_text('{"seconds": 2}')
    folder = staged_round(tmp_path, round_for(tmp_path, ["a"]) + "\nasrs: whisper-tiny")
    assert table(folder, "costs")["real_time_factor"].isna().item()
    assert table(folder, "errors")["rate"].item() == 1
