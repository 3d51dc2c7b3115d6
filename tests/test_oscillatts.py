import json
import shutil

import numpy as np
import pytest
import soundfile
import torch

from readback.audio import decode
from readback.errors import InputError
from readback.models.oscillatts.aligner import Aligner
from readback.models.oscillatts.decoder import IstftDecoder
from readback.models.oscillatts.network import OscillaTts
from readback.models.oscillatts.predictors import Timing
from readback.models.oscillatts.shape import HOP, MELS, SAMPLE_RATE, OscillaShape
from readback.models.oscillatts.voice import OscillaVoice
from readback.models.training.critic import Critic
from readback.pitch import track_pitch
from readback.train.corpora import read_corpus
from readback.train.held_out import split
from support import (
    ROOT,
    generated,
    json_lines,
    shared,
    staged,
    staged_round,
    table,
    trained,
)

WEIGHTS = ROOT / "data" / "weights" / "oscillatts.safetensors"
SENTENCE = "The ferry leaves at noon, so bring a warm coat."
EMOTIONS = ("Angry", "Happy", "Neutral", "Sad")


def median_hz(samples):
    hz = track_pitch(samples, SAMPLE_RATE, HOP)
    return np.median(hz[hz > 0])


@pytest.fixture(scope="module")
def shipped():
    return OscillaVoice(WEIGHTS)


def test_the_aligner_finds_planted_durations_with_no_labels():
    rng = torch.Generator().manual_seed(0)
    sounds, planted = torch.randn(40, MELS, generator=rng).cumsum(1), []
    for _ in range(40):
        ids = 20 + torch.randperm(12, generator=rng)
        lengths = torch.randint(3, 12, (12,), generator=rng)
        mel = sounds[ids].repeat_interleave(lengths, dim=0)
        planted.append((ids, mel + torch.randn(mel.shape, generator=rng), lengths))
    aligner = Aligner()
    aligner.fit([(ids, mel) for ids, mel, _ in planted])
    for ids, mel, lengths in planted:
        found = aligner(ids, mel)
        assert found.sum() == len(mel)
        assert (found.cumsum(0) - lengths.cumsum(0)).abs().max() <= 1


def test_timing_gives_each_frame_its_phoneme():
    timing = Timing.of(torch.tensor([[2, 1, 3, 0]]), torch.arange(6)[None])
    assert timing.owners.tolist() == [[0, 0, 1, 2, 2, 2]]
    assert timing.progress[0, :3, 0].tolist() == [-0.5, 0.5, 0]


def test_the_decoder_sounds_the_pitch_that_it_is_given(shipped):
    analysis = shipped.analyse(SENTENCE, shipped.say(SENTENCE, shipped.named(), 0), SAMPLE_RATE)
    raised = analysis._replace(prosody=analysis.prosody + torch.tensor([0.25, 0, 0]))
    plain, higher = (shipped.decode(each, torch.Generator()) for each in (analysis, raised))
    assert len(plain) == analysis.prosody.shape[1] * HOP
    assert median_hz(higher) / median_hz(plain) == pytest.approx(2**0.25, rel=0.02)


def test_arms_of_one_seed_differ_in_their_activation_alone():
    states = []
    for name in ("oscilla", "snake", "relu"):
        torch.manual_seed(1)
        states.append(IstftDecoder(OscillaShape(["a"], activation=name)).state_dict())
    assert all(state[name].equal(each) for state in states for name, each in states[-1].items())


@pytest.mark.long
def test_whisper_base_understands_its_paragraphs(tmp_path):
    system = "{name: oscillatts, routes: segment, first: 4}"
    folder = staged_round(tmp_path, f"texts: english\nsystems: [{system}]\nasrs: whisper-base")
    assert table(folder, "errors")["rate"].item() <= 0.15
    assert set(table(folder, "requests")["stop"]) == {"FIXED_LENGTH"}


def test_a_seed_fixes_the_speech_and_a_reference_selects_the_voice(shipped):
    assert shipped.model.shape.activation == "oscilla"
    once, again, other = (shipped.say(SENTENCE, shipped.named(), seed) for seed in (1, 1, 2))
    assert np.array_equal(once, again)
    assert not np.array_equal(once, other)
    for name in ("ljspeech", "john"):
        samples, rate = decode((ROOT / "data" / "voices" / f"{name}.flac").read_bytes())
        hz = median_hz(shipped.say(SENTENCE, shipped.like(samples, rate), 1))
        assert hz == pytest.approx(
            median_hz(shipped.say(SENTENCE, shipped.named(name), 1)), rel=0.15
        )
        assert (hz > 160) == (name == "ljspeech")


@pytest.mark.parametrize(
    ("system", "message"),
    [
        ("{name: oscillatts, voice: jon}", "did you mean 'john'"),
        ("{name: oscillatts, voice: john, reference: r.yaml}", "and not both"),
        (f"{{name: oscillatts, weights: '{WEIGHTS.with_stem('talker')}'}}", "not an OscillaTTS"),
        ("{name: x, kind: oscillatts}", "needs `weights`, or a `recipe`"),
        ("{name: x, kind: oscillatts, recipe: talker}", "trains only OscillaTTS"),
        ("{name: x, kind: oscillatts, recipe: oscilatts}", "did you mean 'oscillatts'"),
        ("{name: x, kind: oscillatts, recipe: oscillatts-paper}", "needs a `corpus`"),
        ("{name: x, kind: oscillatts, recipe: oscilla-decoder}", "cannot speak from text"),
        ("{name: x, kind: oscillatts, recipe: {extends: oscillatts, activation: gelu}}", "'snake'"),
    ],
)
def test_a_wrong_system_is_refused(tmp_path, system, message):
    with pytest.raises(InputError, match=message):
        generated(tmp_path, f"texts: english\nsystems: [{system}]")


@pytest.mark.parametrize("samples", [np.ones(100), np.zeros(SAMPLE_RATE)])
def test_a_reference_with_no_voice_in_it_is_refused(shipped, samples):
    with pytest.raises(ValueError, match="of sound"):
        shipped.like(samples.astype(np.float32), SAMPLE_RATE)


def test_the_critics_loss_moves_only_its_head_and_the_others_only_the_audio(tiny_wavlm):
    critic = Critic(tiny_wavlm, layers=1, seed=0, device="cpu")
    made = torch.randn(2, 6000, requires_grad=True)
    for name, loss in critic.losses(made, torch.randn(2, 6000)).items():
        moved = (made, *critic.head.parameters())
        audio, *head = torch.autograd.grad(loss, moved, retain_graph=True, allow_unused=True)
        assert (audio is None) == (name == "critic")
        assert all((each is None) == (name != "critic") for each in head)


def test_a_speech_model_with_too_few_layers_is_refused(tiny_wavlm, tmp_path):
    (tmp_path / "r.yaml").write_text(f"extends: oscillatts\nspeech_model: {tiny_wavlm}")
    with pytest.raises(InputError, match="of 3 layers or more"):
        trained(tmp_path / "r.yaml", tmp_path)


@pytest.mark.long
def test_the_papers_recipe_takes_steps_of_both_stages_on_ljspeech(tmp_path):
    """At full size; only the epochs, the device and the speech model are changed."""
    speech = shared("speech")
    clips = [row for row in json_lines(speech / "transcripts.jsonl") if row["id"].startswith("LJ")]
    (tmp_path / "LJ").mkdir()
    (tmp_path / "LJ" / "wavs").symlink_to(speech)
    lines = [f"{row['id']}|{row['text']}|{row.get('text_spoken', row['text'])}\n" for row in clips]
    (tmp_path / "LJ" / "metadata.csv").write_text("".join(lines))
    (tmp_path / "r.yaml").write_text(
        "{extends: oscillatts-paper, corpus: LJ, epochs: [1, 1], device: cpu,"
        " speech_model: facebook/wav2vec2-base-960h, judged: 1}"
    )
    weights = trained(tmp_path / "r.yaml", tmp_path)
    first, second = (torch.load(weights.with_name(f"stage{n}.pt"), mmap=True) for n in (1, 2))
    for stage in (first, second):
        settings = stage["optimisers"][0]["param_groups"][0]
        assert [settings[key] for key in ("lr", "betas", "weight_decay")] == [1e-4, (0, 0.99), 1e-4]
    alpha = "blocks.0.activation.alpha"
    assert 1 != first["model"][f"2.{alpha}"] != second["model"][f"0.decoder.{alpha}"]
    assert len(second["optimisers"][0]["state"]) == len(settings["params"])  # each had a gradient
    assert all(each.isfinite().all() for each in OscillaTts.load(weights).parameters())
    assert [
        len(json_lines(weights.with_name(f"{part}.jsonl"))) for part in ("validation", "test")
    ] == [1, 1]
    shutil.rmtree(weights.parent)  # a gigabyte


@pytest.fixture
def esd(tmp_path, shipped):
    """Laid out as ESD is, whose lists come in several encodings. The speech is our model's."""
    sentences = ["The café is shut.", "Bring a coat!", "It rained all day.", "Who rang?"]
    speakers = {"0011": ("ljspeech", "cp1252", "."), "0012": ("john", "utf-16", "train")}
    for speaker, (voice, encoding, inner) in speakers.items():
        lines = []
        for number, (emotion, text) in enumerate((e, t) for e in EMOTIONS for t in sentences):
            file = tmp_path / "ESD" / speaker / emotion / inner / f"{speaker}_{number:06}.wav"
            file.parent.mkdir(parents=True, exist_ok=True)
            soundfile.write(file, shipped.say(text, shipped.named(voice), number), SAMPLE_RATE)
            ending = (f"\t{emotion} ", f" {emotion}", "")[number % 3]
            lines.append(f"{file.stem}\t{text}{ending}\r\n\r\n")
        (tmp_path / "ESD" / speaker / f"{speaker}.txt").write_bytes("".join(lines).encode(encoding))
    (tmp_path / "ESD" / "0001").mkdir()
    return tmp_path / "ESD"


def test_esd_is_split_by_sentence(esd):
    clips = read_corpus(esd, ["sad", "Angry"])
    assert {clip.voice for clip in clips} == {"0011-Angry", "0011-Sad", "0012-Angry", "0012-Sad"}
    assert sum(clip.text == "The café is shut." for clip in clips) == 4
    assert [len({clip.text for clip in part}) for part in split(clips)] == [2, 1, 1]
    many = [clips[0]._replace(text=f"Sentence {number}.") for number in range(1000)]
    assert list(map(len, split(many))) == [800, 100, 100]


def test_training_on_esd_leaves_a_round_with_results_for_each_emotion(esd, tiny_wavlm, tmp_path):
    sizes = {"width": 16, "decoder_width": 16, "decoder_blocks": 1, "style": 4, "epochs": [1, 1]}
    recipe = {"extends": "oscillatts", "corpus": "ESD", **sizes}
    recipe |= {"speech_model": str(tiny_wavlm), "speech_layers": 1}
    (tmp_path / "r.yaml").write_text(json.dumps(recipe))
    test = trained(tmp_path / "r.yaml", tmp_path).with_name("test.yaml")
    test.with_stem("quick").write_text("extends: test.yaml\nasrs: wav2vec2\nnotebook: false")
    folder = staged(test.with_stem("quick"), tmp_path)
    groups = table(folder, "groups").set_index(["system", "quantity", "group"]).sort_index()
    assert groups.loc["oscillatts", "mcd"]["measured"].to_dict() == {
        "Angry": 2,
        "Happy": 2,
        "Sad": 2,
    }
    rates = groups.xs("error_rate", level="quantity")["value"]
    assert rates["recorded"].mean() < rates["oscillatts"].min()
    assert "By group of texts" in folder.report.read_text()


@pytest.mark.parametrize(
    ("listed", "message"),
    [
        ("a|Hello.\nb", r"metadata.csv:2: write id\|text"),
        ("a|Hello.\r\n\r\nc|Bye.", "metadata.csv:3: no recording is named c"),
        ("a|Hello.\na|Again.", "metadata.csv:2: .* an earlier line has it"),
        ("a|Hello there.|anna", r"metadata.csv:1: write id\|text"),
        ("twice|Hello.", "metadata.csv:1: both .*twice.flac and .*twice.wav"),
        ("a|...|", "metadata.csv:1: the text has nothing to say"),
        ('"a"|Hello.||\n||\nb|1|hello', "too few to split"),
    ],
)
def test_a_bad_corpus_is_explained(tmp_path, listed, message):
    for name in ("a.wav", "b.wav", "twice.wav", "twice.flac"):
        (tmp_path / name).touch()
    (tmp_path / "metadata.csv").write_text(listed, "utf-8-sig")
    with pytest.raises(InputError, match=message):
        split(read_corpus(tmp_path, ()))
