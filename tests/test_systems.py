from types import SimpleNamespace

import numpy as np
import pytest
from piper import PiperVoice, SynthesisConfig

from readback.adapter import Prompt, Setup
from readback.config.systems.talker import TalkerSettings
from readback.models import teacher
from readback.models.phonemes import Phonemiser
from readback.models.piper_voice import SeededPiper
from readback.models.talker_voice import TalkerVoice
from readback.shipped import HOME
from readback.speak.talker import load
from readback.texts.formats import read_rows

WEIGHTS = HOME / "data" / "weights" / "talker.safetensors"
SENTENCE = "The kettle is on, so come and sit down."
PARAGRAPH = next(read_rows(HOME / "data" / "texts" / "development.jsonl"))[1]["text"]
SAMPLES_PER_STEP = 7 * 256


def speaker(threads=1, **settings):
    settings = TalkerSettings(name="talker", weights=WEIGHTS, **settings)
    loaded = load(Setup(settings, settings.fetch(), "", threads))
    return SimpleNamespace(
        speak=lambda text, cap, seed: loaded.speak(Prompt(text, "en", cap, seed))
    )


@pytest.mark.parametrize("temperature", [0.7, 0])
def test_the_192_sequence_is_a_prefix_of_the_768_one(temperature):
    talker = speaker(threads=2, temperature=temperature)
    short, long = (talker.speak(PARAGRAPH, cap, 5) for cap in (192, 768))
    assert len(short.tokens) == 192 < len(long.tokens)
    assert long.tokens[:192] == short.tokens
    assert len(short.samples) == 192 * SAMPLES_PER_STEP


def test_the_adapter_logs_the_tokens_of_the_models_own_sound(voice):
    logged = speaker().speak(SENTENCE, 192, 5)
    unlogged = TalkerVoice(WEIGHTS, voice).say(SENTENCE, cap=192, temperature=0.7, seed=5)
    assert np.array_equal(logged.samples, unlogged)
    assert logged.tokens[-1] == TalkerSettings(name="t", weights=WEIGHTS).end_token()
    assert len(unlogged) == (len(logged.tokens) - 1) * SAMPLES_PER_STEP


def test_eos_on_the_last_allowed_step_is_kept():
    talker = speaker()
    free = talker.speak(SENTENCE, 192, 5)
    assert talker.speak(SENTENCE, len(free.tokens), 5).tokens == free.tokens


def test_the_seed_alone_decides_the_talkers_samples():
    talker = speaker()
    first, other, again = (talker.speak(SENTENCE, 192, seed) for seed in (1, 2, 1))
    assert np.array_equal(first.samples, again.samples)
    assert np.array_equal(first.samples, speaker(threads=2).speak(SENTENCE, 192, 1).samples)
    assert first.tokens != other.tokens


def test_rendering_in_chunks_leaves_no_seam(voice, monkeypatch):
    decoder = teacher.Decoder(voice, 2)
    latents = np.random.default_rng(0).normal(0, 0.3, (250, 192)).astype(np.float32)
    whole = decoder(latents)
    monkeypatch.setattr(teacher, "_CHUNK_FRAMES", 100)
    np.testing.assert_allclose(decoder(latents), whole, atol=1e-5)


def test_greedy_ignores_the_seed():
    greedy = speaker(temperature=0)
    assert np.array_equal(*(greedy.speak(SENTENCE, 24, seed).samples for seed in (1, 2)))


def test_the_seed_alone_decides_pipers_samples(voice):
    piper = SeededPiper(voice)
    first, other, again = (piper.say(SENTENCE, seed) for seed in (1, 2, 1))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_without_noise_our_piper_is_the_official_one(voice):
    ours = SeededPiper(voice)
    ours._config.noise_scale = ours._config.noise_w_scale = 0
    (ids,) = Phonemiser(voice).sentences(SENTENCE)
    official = PiperVoice.load(voice).phoneme_ids_to_audio(
        ids, SynthesisConfig(noise_scale=0, noise_w_scale=0)
    )
    np.testing.assert_allclose(ours.say(SENTENCE, 1), official / np.abs(official).max(), atol=1e-4)


def test_double_brackets_are_text_and_not_phonemes(voice):
    phonemiser = Phonemiser(voice)
    assert phonemiser.sentences("[[thought]]") == phonemiser.sentences("thought")
