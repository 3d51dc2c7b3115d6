"""Qwen3 and Paraformer through their official loaders, on tiny random checkpoints."""

import json
from contextlib import closing

import numpy as np
import pytest

from readback.audio import Audio
from readback.config.asrs import ParaformerSettings, QwenAsrSettings
from readback.errors import InputError
from readback.listen.hearing import Recogniser
from readback.store.content import Store
from support import environment, generated, run_command, staged_round, succeeded, table

EOS, SAMPLES_PER_FRAME = 2150, 1920
THROUGHPUT = "\ntiming: throughput"

OFFICIAL = """
import sys, types, numpy, torch, importlib.machinery as m, importlib.util as u
for name in ("torchaudio", "torchaudio.compliance", "torchaudio.compliance.kaldi"):
    sys.modules[name] = u.module_from_spec(m.ModuleSpec(name, None))
from qwen_tts import Qwen3TTSModel
folder, text, seed, cap, out = sys.argv[1:]
torch.set_num_threads(2)
model = Qwen3TTSModel.from_pretrained(folder, dtype=torch.bfloat16, attn_implementation="sdpa")
torch.manual_seed(int(seed))
numpy.save(out, model.generate_custom_voice(text, "Ryan", "English", max_new_tokens=int(cap))[0][0])
"""


@pytest.fixture
def qwen(checkpoint):
    return lambda **keys: json.dumps(
        {"name": "qwen3-tts", "model": str(checkpoint("qwen-tts")), "device": "cpu"} | keys
    )


@pytest.mark.long
def test_round5_runs_and_audits(checkpoint, qwen, tmp_path):
    asr = json.dumps(
        {"name": "qwen3-asr", "model": str(checkpoint("qwen-asr")), "max_new_tokens": 8}
    )
    folder = staged_round(
        tmp_path,
        f"extends: round5\nsystems: [{qwen(name='qwen3-tts-greedy')}]\n"
        f"asrs: [{asr}, {{name: whisper-tiny, max_new_tokens: 8}}]\n"
        # Random weights can run to any cap.
        "routes: [{name: whole768, cap: 24}, {name: whole192, cap: 6}, {name: segment192, cap: 6}]",
    )
    assert [len(table(folder, name)) for name in ("outputs", "transcripts", "scores")] == [
        39,
        78,
        156,
    ]
    assert "EOS" in set(table(folder, "requests")["stop"])
    assert folder.report.read_text("utf-8").count('"showcase":true') == 6


def test_eos_and_the_cap_differ_in_tokens_alone_and_the_hook_changes_no_sample(
    checkpoint, qwen, tmp_path
):
    requests = generated(
        tmp_path,
        f"texts: development\nsystems: [{qwen()}]\n"
        "routes: [{name: low, cap: 8}, {name: high, cap: 40}]",
    )
    assert {each.stop for each in requests} == {"EOS", "CAP_WITHOUT_EOS"}
    for each in requests:
        assert each.samples == (each.steps - 1) * SAMPLES_PER_FRAME
        assert (each.tokens[-1] == EOS) == (each.stop == "EOS")
    for low, high in zip(requests[:10], requests[10:], strict=True):
        assert high.tokens[:8] == low.tokens

    logged = max(requests, key=lambda each: each.steps)
    arguments = [
        checkpoint("qwen-tts"),
        logged.text,
        logged.request_seed,
        logged.cap,
        tmp_path / "plain.npy",
    ]
    plain = [environment("qwen-tts"), "-c", OFFICIAL, *map(str, arguments)]
    succeeded(run_command(plain))
    samples = Audio.read(Store.of(tmp_path).wav(logged.sha256)).samples
    assert len(set(samples)) > 100
    assert np.array_equal(
        samples, Audio.from_floats(np.load(tmp_path / "plain.npy"), 24_000).samples
    )


def test_batches_give_the_official_tokens_and_sound_in_float32(qwen, tmp_path):
    system = qwen(name="qwen3-tts-greedy", dtype="float32")
    content = f"texts: [development, chinese]\nsystems: [{system}]\nroutes: [{{name: r, cap: 12}}]"
    official, batched = (generated(tmp_path, content + mode) for mode in ("", THROUGHPUT))
    assert [each.tokens for each in batched] == [each.tokens for each in official]
    assert {each.stop for each in batched} == {"EOS", "CAP_WITHOUT_EOS"}
    assert len({each.steps for each in batched}) > 2 and batched[0].batch_size == 5
    for pair in zip(official, batched, strict=True):
        theirs, ours = (Audio.read(Store.of(tmp_path).wav(each.sha256)).samples for each in pair)
        np.testing.assert_allclose(ours, theirs, atol=2)


@pytest.mark.long
def test_in_a_batch_each_request_has_its_own_draws(qwen, tmp_path):
    system = qwen(dtype="float32", top_p=0.9, cap=12)
    content = f"texts: english\nsystems: [{system}]\nseeds: [1, 2]{THROUGHPUT}\nbatch: "
    together, alone = ([each.tokens for each in generated(tmp_path, content + n)] for n in "61")
    assert together == alone and len(set(map(tuple, alone))) == 12


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"instruct": "Sound glad."}, "would ignore `instruct`"),
        ({"voice": "Rian"}, "unknown voice 'Rian'"),
    ],
)
def test_what_the_model_would_ignore_or_lacks_is_refused(qwen, tmp_path, keys, message):
    with pytest.raises(InputError, match=message):
        generated(tmp_path, f"texts: regression\nsystems: [{qwen(**keys)}]")


NOISE = Audio(np.random.default_rng(0).integers(-3000, 3000, 16_000 * 100 + 77, np.int16), 16_000)


def test_qwen_asr_keeps_its_loops_and_cap_hits_and_hears_long_audio(checkpoint):
    asr = QwenAsrSettings(name="q", model=str(checkpoint("qwen-asr")), max_new_tokens=40)
    with closing(Recogniser(asr, "", 2)) as recogniser:
        hearing = recogniser.hear(NOISE, "zh")
    assert hearing.text == "!" * 80  # two chunks; the package's own text would be "!!"
    assert (hearing.capped_calls, hearing.looped) == ([0, 1], True)
    assert hearing.heard_seconds == 100.005


def test_paraformer_hears_long_audio_and_the_same_each_time(checkpoint):
    with closing(
        Recogniser(ParaformerSettings(name="p", model=str(checkpoint("funasr"))), "", 2)
    ) as recogniser:
        first, again = (recogniser.hear(NOISE, "zh") for _ in range(2))
        assert recogniser.hear(Audio(NOISE.samples[:9], 16_000), "zh").heard_seconds == 0.001
    assert first == again
    assert set(first.text) & set("天地人山水火")
    assert first.heard_seconds == 100.005
