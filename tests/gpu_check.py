"""What only a GPU can show. `make gpu-check` runs it."""

import json
import shutil

import numpy as np
import pytest
import safetensors.torch

from random_checkpoints import EOS
from readback.audio import Audio
from readback.config.load import named_asr
from readback.shipped import HOME
from readback.store.content import Store
from support import generated, resumed, staged_round, table
from test_asrs import heard
from test_blockflow import recorded  # noqa: F401

VOICES = HOME / "data" / "voices"
THROUGHPUT = "\ntiming: throughput"


@pytest.fixture
def qwen(checkpoint, tmp_path):
    """With a fainter EOS, so that some requests outlast their batch's first graph."""
    file = shutil.copytree(checkpoint("qwen-tts"), tmp_path / "qwen") / "model.safetensors"
    weights = safetensors.torch.load_file(file)
    weights["talker.codec_head.weight"][EOS] *= 0.52
    safetensors.torch.save_file(weights, file, {"format": "pt"})
    entry = {"name": "qwen3-tts", "model": str(file.parent), "dtype": "float32"}
    return lambda **keys: f"systems: [{json.dumps(entry | keys)}]\n"


def test_graphs_give_the_official_tokens_and_sound_in_float32(qwen, tmp_path):
    content = qwen(greedy=True) + "texts: [development, chinese]\nroutes: [{name: r, cap: 80}]"
    official, batched = (generated(tmp_path, content + mode) for mode in ("", THROUGHPUT))
    assert [each.tokens for each in batched] == [each.tokens for each in official]
    steps = sorted(each.steps for each in batched[:10])
    assert batched[0].batch_size == 10 and steps[4] < 64 < steps[-1]  # so fewer rows went on
    for pair in zip(official, batched, strict=True):
        theirs, ours = (Audio.read(Store.of(tmp_path).wav(each.sha256)).samples for each in pair)
        np.testing.assert_allclose(ours, theirs, atol=64)  # cuDNN convolves in TF32


def test_graphs_draw_the_tokens_that_a_cpu_draws(qwen, tmp_path):
    on_cpu, on_gpu = (
        generated(tmp_path, qwen(device=device, top_p=0.9, cap=80) + "texts: english" + THROUGHPUT)
        for device in ("cpu", "cuda")
    )
    assert [each.tokens for each in on_gpu] == [each.tokens for each in on_cpu]
    assert len({tuple(each.tokens) for each in on_gpu}) == 6


@pytest.mark.parametrize(
    ("name", "keys"),
    [("whisper-tiny", {}), ("whisper-tiny", {"engine": "openai"}), ("wav2vec2", {})],
    ids=["ctranslate2", "openai", "wav2vec2"],
)
def test_an_asr_hears_what_it_hears_on_a_cpu(name, keys):
    asr = named_asr(name).model_copy(update=keys | {"precision": "float32"})
    audio = Audio.read(VOICES / "ljspeech.flac")
    on_gpu, on_cpu = (
        heard(asr.model_copy(update={"device": device}), audio).text for device in ("cuda", "cpu")
    )
    assert on_gpu == on_cpu != ""


def test_oscillatts_speaks_and_wavlm_measures_as_on_a_cpu(tiny_wavlm, tmp_path):
    devices, wavlm = ("cpu", "cuda"), {"like": "wavlm", "model": str(tiny_wavlm), "against": "cpu"}
    content = {
        "texts": "regression",
        "systems": [{"name": on, "like": "oscillatts", "device": on} for on in devices],
        "asrs": [{"name": "wav2vec2", "device": "cuda"}],
        "measures": [{"name": on, "device": on} | wavlm for on in devices],
    }
    folder = staged_round(tmp_path, "\n".join(f"{k}: {json.dumps(v)}" for k, v in content.items()))
    assert table(folder, "outputs")["samples"].nunique() == 1
    similarity = table(folder, "measurements").query("quantity == 'speaker_similarity'")["value"]
    assert similarity.tolist() == pytest.approx([1, 1], abs=1e-3)


@pytest.fixture
def train(tmp_path, monkeypatch):
    def on_the_gpu(recipe):
        weights, devices = resumed(recipe, tmp_path / "out", monkeypatch)
        assert set(devices) == {"cuda"}
        assert all(each.isfinite().all() for each in safetensors.torch.load_file(weights).values())
        return weights

    return on_the_gpu


@pytest.mark.parametrize("bfloat16", [False, True])
def test_a_flow_trains_and_speaks_through_voxcpm(recorded, train, bfloat16, tmp_path):  # noqa: F811
    added = f", device: cuda, bfloat16: {bfloat16}}}\n"
    recorded.write_text(recorded.read_text().replace("}\n", added))
    weights = train(recorded)
    system = f"{{name: m, kind: blockflow, weights: {weights}, cap: 40, codec: vox, device: cuda}}"
    (request,) = generated(tmp_path, f"texts: regression\nsystems: [{system}]")
    assert request.stop in ("EOS", "CAP_WITHOUT_EOS")
    assert request.samples == 1764 * request.tokens.count(0)


@pytest.mark.parametrize("bfloat16", [False, True])
def test_the_oscillatts_papers_recipe_takes_steps_at_full_size(train, bfloat16, tmp_path):
    (tmp_path / "LJ" / "wavs").mkdir(parents=True)
    for number in range(10):
        shutil.copy(VOICES / "ljspeech.flac", tmp_path / "LJ" / "wavs" / f"{number}.flac")
    lines = (f"{number}|The ferry leaves in {number} hours or so.\n" for number in range(10))
    (tmp_path / "LJ" / "metadata.csv").write_text("".join(lines))
    (tmp_path / "r.yaml").write_text(
        f"{{extends: oscillatts-paper, corpus: LJ, epochs: [2, 2], bfloat16: {bfloat16},"
        " speech_model: facebook/wav2vec2-base-960h}"
    )
    train(tmp_path / "r.yaml")
