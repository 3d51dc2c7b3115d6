"""The block flow model: the shipped weights, the paper's size, and a user's recordings."""

import json
import shutil
from functools import partial

import numpy as np
import pytest
import safetensors.torch
import soundfile
import torch

from readback.errors import InputError
from readback.models import tcdbi
from readback.models.blockflow.frames import is_end, spoken_frames
from readback.models.blockflow.network import BlockFlow
from readback.models.blockflow.shape import PAPER, FlowShape
from readback.models.codecs.voxcpm import VoxCpmCodec, audio_vae
from readback.models.training.flow_loss import velocity_loss
from support import generated, staged_round, table, trained, write_json_lines

SENTENCES = (
    "The ferry leaves at noon, so bring a warm coat and meet us by the gate.",
    "Nobody had opened the cellar door since the spring floods.",
    "Three candles stood on the table beside a bowl of green apples.",
)
# VoxCPM1.5's rates, with few channels.
VAE = {
    "sample_rate": 44_100,
    "encoder_rates": [2, 3, 6, 7, 7],
    "decoder_rates": [7, 7, 6, 3, 2],
    "encoder_dim": 2,
    "decoder_dim": 64,
    "latent_dim": 64,
}
RECIPE = """\
{model: blockflow, texts: said.csv, recordings: wavs, codec: vox, layers: 1, width: 16, heads: 2,
 steps: 3, frames_per_batch: 100, rate: 0.001, seed: 0, checkpoint_every: 2}
"""


def noise_file(path, seconds, rate=16_000):
    path.parent.mkdir(exist_ok=True)
    soundfile.write(path, np.random.default_rng(0).uniform(-0.3, 0.3, int(seconds * rate)), rate)


def test_the_shipped_model_says_its_text_and_ends_by_itself_under_each_route(tmp_path):
    (tmp_path / "t.txt").write_text("\n".join(SENTENCES))
    folder = staged_round(
        tmp_path,
        "texts: t.txt\nsystems: blockflow\nasrs: whisper-base\n"
        "routes: [fixed32, fixed16, tcdbi, {name: never, blocks: {strategy: tcdbi, threshold: 0}}]",
    )
    outputs = table(folder, "outputs")
    assert set(outputs["stop"]) == {"EOS"}
    assert table(folder, "errors")["rate"].max() < 0.2
    hashes = outputs.groupby("route")["sha256"].agg(list)
    assert hashes["never"] == hashes["fixed32"] != hashes["fixed16"]


@pytest.mark.long
def test_the_reference_steers_the_speaking_rate(tmp_path):
    said, rows = "It was late in the evening when the last of the guests went home.", []
    for name, seconds in (("quick", 3.0), ("slow", 4.6)):
        noise_file(tmp_path / f"{name}.wav", seconds)
        reference = {"reference_audio": f"{name}.wav", "reference_text": said}
        rows += [{"text": text} | reference for text in SENTENCES]
    write_json_lines(tmp_path / "t.jsonl", [*rows, *({"text": text} for text in SENTENCES)])
    requests = generated(tmp_path, "texts: t.jsonl\nsystems: blockflow")
    quick, slow, plain = np.reshape([each.samples for each in requests], (3, -1))
    assert (slow > 1.2 * quick).all()
    assert quick.sum() < plain.sum() < slow.sum()


@pytest.mark.parametrize("window", [64, None])
def test_a_request_gets_the_same_velocity_beside_longer_ones(window):
    torch.manual_seed(0)
    flow = BlockFlow(FlowShape(layers=2, width=32, window=window))
    texts = [torch.randint(256, (length,)) for length in (5, 90, 0)]
    references, pasts = (
        [torch.randn(length, flow.shape.channels) for length in lengths]
        for lengths in ((30, 200, 0), (3, 0, 40))
    )
    points, times = torch.randn(3, 16, flow.shape.channels), torch.rand(3)

    def velocity(rows):
        script = flow.read(texts[rows], references[rows])
        field = flow.field(script, range(len(pasts[rows])), pasts[rows])
        return field(points[rows], times[rows])

    alone = torch.cat([velocity(slice(row, row + 1)) for row in range(3)])
    assert torch.allclose(velocity(slice(None)), alone, atol=1e-5)


@pytest.mark.long
def test_the_papers_size_takes_a_training_step_and_samples_a_block():
    torch.manual_seed(0)
    flow = BlockFlow(PAPER)
    assert (len(flow.layers), flow.layers[0].merge.in_features, flow.layers[0].heads) == (
        22,
        1024,
        16,
    )
    text, frames = (
        torch.tensor(list("你好, world".encode())),
        spoken_frames(torch.randn(20, 64)),
    )

    def loss():
        torch.manual_seed(1)
        return velocity_loss(flow, flow.read([text], [frames]), [frames])

    before = loss()
    before.backward()
    assert all(each.grad is not None for each in flow.parameters())
    torch.optim.SGD(flow.parameters(), 1e-3).step()
    with torch.no_grad():
        assert loss() < before
        script = flow.read([text], [frames])
    (sampled,) = tcdbi.sample(
        partial(flow.field, script),
        is_end,
        dim=PAPER.channels,
        seeds=[0],
        cap=1,
        keep=0.75,
    )
    (block,) = sampled.blocks
    assert len(block.confidences) == 32
    assert all(0 < each <= 1 for each in block.confidences)


@pytest.fixture
def recorded(tmp_path):
    """A recipe for three recordings, and a VoxCPM model with random weights."""
    torch.manual_seed(0)
    try:
        tensors = audio_vae(VAE).state_dict()
    except InputError as missing:
        pytest.skip(str(missing))
    (tmp_path / "vox").mkdir()
    (tmp_path / "vox" / "config.json").write_text(json.dumps({"audio_vae_config": VAE}))
    torch.save({"state_dict": tensors}, tmp_path / "vox" / "audiovae.pth")
    (tmp_path / "said.csv").write_text(
        "ID;Text\r\na;Good day.\r\nb;雨停了。\r\nc;So long.\r\n", "utf-8-sig"
    )
    for name, seconds in (("a.wav", 1), ("b.flac", 2), ("c.wav", 0.5)):
        noise_file(tmp_path / "wavs" / name, seconds)
    (tmp_path / "recipe.yaml").write_text(RECIPE)
    return tmp_path / "recipe.yaml"


def test_voxcpm_has_25_frames_a_second_from_either_kind_of_file(recorded):
    pickled = recorded.with_name("vox") / "audiovae.pth"
    safetensors.torch.save_file(
        torch.load(pickled)["state_dict"], pickled.with_suffix(".safetensors")
    )
    first, second = (
        VoxCpmCodec(pickled.with_suffix(each), "cpu") for each in (".pth", ".safetensors")
    )
    samples = np.sin(np.arange(88_200, dtype=np.float32) / 9)
    latents = first.encode(samples, "")
    assert (latents.shape, first.decode(latents).shape) == ((50, 64), (88_200,))
    assert torch.equal(latents, second.encode(samples, ""))


def test_a_model_trained_on_recordings_clones_in_both_languages(recorded, tmp_path):
    weights = shutil.copy(trained(recorded, tmp_path / "out"), tmp_path / "w.safetensors")
    (tmp_path / "meta.lst").write_text(
        "x|Good day.|wavs/a.wav|你好。\ny|So.|wavs/c.wav|你好。", "utf-8"
    )
    system = f"texts: meta.lst\nsystems: [{{name: m, kind: blockflow, weights: {weights}, cap: 40"
    one, other = generated(tmp_path, system + ", codec: vox}]")
    assert one.stop in ("EOS", "CAP_WITHOUT_EOS")
    assert (one.sample_rate, one.samples) == (44_100, 1764 * one.tokens.count(0))
    assert one.blocks[0].confidences != other.blocks[0].confidences
    with pytest.raises(InputError, match="needs the `codec` that its recipe names"):
        generated(tmp_path, system.replace("meta.lst", "regression") + "}]")


def test_a_changed_recording_does_not_resume_the_old_training(recorded, tmp_path):
    before = trained(recorded, tmp_path / "out")
    assert trained(recorded, tmp_path / "out") == before
    noise_file(tmp_path / "wavs" / "a.wav", 1.5)
    assert trained(recorded, tmp_path / "out").read_bytes() != before.read_bytes()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda file: file.unlink(), "no recording of 1 of the texts .* the first is c"),
        (lambda file: file.write_text("no audio"), "c.wav: cannot be read as audio"),
        (lambda file: noise_file(file, 61), "c.wav: lasts 61.0 s"),
        (lambda file: noise_file(file, 0), "c.wav: lasts 0.0 s"),
    ],
)
def test_a_bad_recording_is_named(recorded, tmp_path, spoil, message):
    spoil(tmp_path / "wavs" / "c.wav")
    with pytest.raises(InputError, match=message):
        trained(recorded, tmp_path / "out")
