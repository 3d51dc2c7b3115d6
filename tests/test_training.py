import pytest
import torch

from readback.models.talker import Talker
from readback.models.training.corpus import read_examples
from readback.models.training.loop import optimise
from support import readback, refused, resumed, succeeded, trained

WORDNET = """\
001 v breathe | draw air; "I can breathe better when the air is clean"; "The patient is resting"
002 n kettle | a pot; "she put the kettle on the stove."; "too short"; "it's 5 o'clock somewhere"
"""
RECIPE = """\
{model: talker, wordnet: dict, sentences: 12, codes: 32, steps: 4, ids_per_batch: 300,
 rate: 0.003, seed: 0, checkpoint_every: 2}
"""
FLOW_RECIPE = """\
{model: blockflow, wordnet: dict, sentences: 12, layers: 1, width: 32, steps: 4,
 frames_per_batch: 300, rate: 0.003, seed: 0, checkpoint_every: 2}
"""
OSCILLA_RECIPE = """\
{extends: oscillatts, wordnet: dict, sentences: 4, voices: {one: en_US-ljspeech-medium}, batch: 4,
 epochs: [1, 3], width: 16, decoder_width: 16, speech_layers: 1, judged: 1, checkpoint_every: 1}
"""


@pytest.fixture
def recipe(tmp_path):
    (tmp_path / "dict").mkdir()
    (tmp_path / "dict" / "data.verb").write_text(WORDNET)
    (tmp_path / "tiny.yaml").write_text(RECIPE)
    return tmp_path / "tiny.yaml"


def test_examples_come_from_the_glosses(recipe):
    assert read_examples(recipe.with_name("dict")) == [
        "I can breathe better when the air is clean",
        "The patient is resting",
        "she put the kettle on the stove",
        "too short",
    ]


@pytest.mark.parametrize(
    "content", [RECIPE, FLOW_RECIPE, OSCILLA_RECIPE], ids=["talker", "blockflow", "oscillatts"]
)
def test_an_interrupted_training_resumes_to_the_weights_of_an_unbroken_one(
    recipe, tmp_path, monkeypatch, content
):
    recipe.write_text(content)
    unbroken = trained(recipe, tmp_path / "unbroken")
    weights, steps = resumed(recipe, tmp_path / "broken", monkeypatch)
    assert len(steps) == 5  # the third step was lost, and the first two were not
    assert weights.read_bytes() == unbroken.read_bytes()


def test_the_command_writes_weights_that_load(recipe, tmp_path):
    printed = succeeded(readback("train", recipe, cwd=tmp_path)).stdout
    assert Talker.load(tmp_path / printed.splitlines()[-1].removeprefix("Weights: ")).eos == 32


def test_a_missing_corpus_is_explained(recipe, tmp_path):
    recipe.write_text(RECIPE.replace("dict", "nowhere"))
    assert "wordnet-base" in refused(readback("train", recipe, cwd=tmp_path))


def test_a_damaged_checkpoint_is_not_resumed(tmp_path):
    def fitted():
        torch.manual_seed(0)
        model, schedule = torch.nn.Linear(64, 64), {"steps": 3, "rate": 1, "checkpoint_every": 3}
        optimise(model, lambda _: {"loss": model.weight.sum()}, checkpoint=file, **schedule)
        return model.weight.detach()

    file = tmp_path / "checkpoint.pt"
    weights = fitted()
    content = bytearray(file.read_bytes())
    content[content.index(weights.numpy().tobytes()) + 3] ^= 1
    file.write_bytes(content)
    assert fitted().equal(weights)
