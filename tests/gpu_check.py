"""What only a GPU can show. `make gpu-check` runs it."""

import json
import shutil
from contextlib import closing

import numpy as np
import pytest
import safetensors.torch
import torch

from random_checkpoints import EOS
from readback.audio import Audio
from readback.config.load import named_asr
from readback.listen.hearing import Recogniser
from readback.shipped import HOME
from readback.store.content import Store
from support import generated, staged_round, table, trained
from test_blockflow import recorded  # noqa: F401
from test_training import FLOW_RECIPE, OSCILLA_RECIPE, recipe  # noqa: F401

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
    def heard(device):
        asr = named_asr(name).model_copy(update=keys | {"device": device, "precision": "float32"})
        with closing(Recogniser(asr, "", 2)) as recogniser:
            return recogniser.hear(Audio.read(VOICES / "ljspeech.flac"), "en").text

    assert heard("cuda") == heard("cpu") != ""


def test_wavlm_measures_what_it_measures_on_a_cpu(tiny_wavlm, tmp_path):
    measures = [
        {"name": on, "like": "wavlm", "model": str(tiny_wavlm), "against": "piper", "device": on}
        for on in ("cpu", "cuda")
    ]
    content = "texts: regression\nsystems: [piper, talker]\nasrs: whisper-tiny\nmeasures: "
    rows = table(staged_round(tmp_path, content + json.dumps(measures)), "measurements")
    similarity = rows.query("quantity == 'speaker_similarity'").set_index("measure")["value"]
    assert similarity["cuda"] == pytest.approx(similarity["cpu"], abs=1e-3)


def is_finite(weights):
    return all(each.isfinite().all() for each in safetensors.torch.load_file(weights).values())


@pytest.mark.parametrize("bfloat16", [False, True])
@pytest.mark.parametrize("content", [FLOW_RECIPE, OSCILLA_RECIPE], ids=["blockflow", "oscillatts"])
def test_training_runs_and_resumes(recipe, content, bfloat16, tmp_path, monkeypatch):  # noqa: F811
    recipe.write_text(content.replace("}\n", f", device: cuda, bfloat16: {bfloat16}}}\n"))
    step, devices = torch.optim.AdamW.step, []

    def step_until_interrupted(optimiser):
        step(optimiser)
        devices.append(optimiser.param_groups[0]["params"][0].device.type)
        if len(devices) == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(torch.optim.AdamW, "step", step_until_interrupted)
    with pytest.raises(KeyboardInterrupt):
        trained(recipe, tmp_path)
    assert is_finite(trained(recipe, tmp_path)) and devices == ["cuda"] * 5


def test_a_flow_learns_from_recordings_and_speaks_through_voxcpm(recorded, tmp_path):  # noqa: F811
    recorded.write_text(recorded.read_text().replace("}\n", ", device: cuda}\n"))
    weights = trained(recorded, tmp_path / "out")
    system = f"{{name: m, kind: blockflow, weights: {weights}, cap: 40, codec: vox, device: cuda}}"
    (request,) = generated(tmp_path, f"texts: regression\nsystems: [{system}]")
    assert request.samples == 1764 * request.tokens.count(0) > 0


def test_the_oscillatts_papers_recipe_takes_steps_at_full_size(tmp_path):
    (tmp_path / "LJ" / "wavs").mkdir(parents=True)
    for number in range(10):
        shutil.copy(VOICES / "ljspeech.flac", tmp_path / "LJ" / "wavs" / f"{number}.flac")
    lines = (f"{number}|The ferry leaves in {number} hours or so.\n" for number in range(10))
    (tmp_path / "LJ" / "metadata.csv").write_text("".join(lines))
    (tmp_path / "r.yaml").write_text(
        "{extends: oscillatts-paper, corpus: LJ, epochs: [2, 2],"
        " speech_model: facebook/wav2vec2-base-960h}"
    )
    assert is_finite(trained(tmp_path / "r.yaml", tmp_path))
