from contextlib import closing
from functools import cache
from importlib.metadata import distributions
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from faster_whisper.feature_extractor import FeatureExtractor
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein
from transformers import Wav2Vec2Config, Wav2Vec2ForCTC, Wav2Vec2Processor

from readback.adapter import Heard
from readback.audio import Audio
from readback.config.asrs import Wav2vec2Settings, WhisperSettings
from readback.config.systems.piper import piper_voice
from readback.listen.ctc import words_in
from readback.listen.hearing import Recogniser
from readback.listen.loops import LOOP
from readback.listen.pauses import cut_at_pauses
from readback.listen.wav2vec2_transformers import spelling_of
from readback.listen.whisper_ctranslate2 import InBlocks
from readback.listen.whisper_windows import heard_in
from readback.models.piper_voice import SeededPiper
from readback.plan.identity import weights_digest
from readback.score.edits import score
from readback.worker.process import OnDemand
from readback.worker.runtime import missing_for
from support import ROOT, json_lines, shared

FAST = WhisperSettings(name="fast", model="openai/whisper-tiny")
REFERENCE = WhisperSettings(name="reference", model="openai/whisper-tiny", engine="openai")
WAV2VEC2 = Wav2vec2Settings(name="wav2vec2", model="facebook/wav2vec2-base-960h")
EXACT = WAV2VEC2.model_copy(update={"name": "exact", "precision": "float32"})
each_asr = pytest.mark.parametrize("asr", [FAST, REFERENCE, WAV2VEC2], ids=lambda asr: asr.name)
each_whisper = pytest.mark.parametrize("asr", [FAST, REFERENCE], ids=lambda asr: asr.name)

SENTENCE = "We walked along the river and then we went home for dinner."


@cache
def recogniser(asr):
    asr.fetch()
    return Recogniser(asr, weights_digest(asr), 2)


def heard(asr, audio, language="en"):
    return recogniser(asr).hear(audio, language)


def recording(name):
    row = next(row for row in json_lines(shared("speech/transcripts.jsonl")) if name in row["id"])
    return Audio.read(shared(f"speech/{row['file']}")), row


@pytest.fixture(scope="module")
def speech(voice):
    piper = SeededPiper(voice)
    return Audio.from_floats(piper.say(SENTENCE, 1), piper.sample_rate)


@each_asr
def test_a_sentence_is_heard_and_the_same_each_time(asr, speech):
    first = heard(asr, speech)
    assert sum(score(SENTENCE, first.text, "en", "spoken")[1:4]) <= 1
    assert not first.hit_cap and not first.looped
    assert heard(asr, speech) == first


def test_the_asrs_agree_on_when_each_word_is_said(speech):
    late = Audio(np.concatenate([np.zeros(speech.rate, np.int16), speech.samples]), speech.rate)
    ends = [
        [end for _, end in heard(asr, late).word_spans[:12]] for asr in (WAV2VEC2, FAST, REFERENCE)
    ]
    assert ends[0][0] > 1
    assert ends[1] == pytest.approx(ends[0], abs=0.4) and ends[2] == pytest.approx(ends[0], abs=0.4)


@each_asr
@pytest.mark.parametrize(
    ("name", "last_words"), [("demo-instruct", "disconnect"), ("demo-congrats", "telephone")]
)
def test_the_end_of_a_long_recording_is_reached(asr, name, last_words):
    audio, row = recording(name)
    hearing = heard(asr, audio)
    assert last_words in hearing.text.lower()[-50:]
    assert hearing.heard_seconds == pytest.approx(row["seconds"], abs=0.002)
    assert "".join(hearing.words) == "".join(hearing.text.split())
    assert hearing.word_spans[-1][1] == pytest.approx(row["seconds"], abs=1.5)
    edits = score(row["text"], hearing.text, "en", "spoken")
    assert edits.d < edits.n / 10


@each_asr
def test_a_sliver_of_audio_or_none_is_no_crash(asr):
    assert heard(asr, Audio(np.zeros(0, np.int16), 22_050)).text == ""
    assert heard(asr, Audio(np.ones(50, np.int16), 22_050)).heard_seconds < 0.003


@each_whisper
def test_whispers_own_cap_is_recorded(asr, speech):
    hearing = heard(asr.model_copy(update={"max_new_tokens": 8}), speech)
    assert (hearing.hit_cap, hearing.capped_calls) == (True, [0])
    assert hearing.capped_spans == [(0, pytest.approx(hearing.heard_seconds, abs=0.01))]
    assert 5 <= len(hearing.text.split()) <= 7


def test_whisper_hears_the_same_whatever_threads_the_machine_offers(voice, monkeypatch):
    piper = SeededPiper(voice)
    said = piper.say("=Sums are hard. <script>document.title = 1</script> Ask again. " * 2, 1)
    hearings = []
    for threads in (1, 2):
        monkeypatch.setenv("OPENBLAS_NUM_THREADS", str(threads))
        with closing(Recogniser(FAST, weights_digest(FAST), threads)) as fresh:
            hearings.append(fresh.hear(Audio.from_floats(said, piper.sample_rate), "en"))
    assert hearings[0] == hearings[1]


@pytest.mark.parametrize("name", ["LJ001-0001", "librispeech", "vm-intro"])
def test_wav2vec2_hears_in_int8_what_it_hears_in_float32(name):
    audio, _ = recording(name)
    exact, rounded = (heard(asr, audio).text for asr in (EXACT, WAV2VEC2))
    assert len(exact) > 50 and sum(score(exact, rounded, "en", "spoken")[1:4]) <= 1


@pytest.mark.long
def test_int8_changes_few_words_of_short_clips():
    texts = [row["text"] for row in json_lines(ROOT / "data/texts/development-sentences.jsonl")]
    changed = words = 0
    for name in ("en_US-ljspeech-medium", "en_US-john-medium"):
        piper = SeededPiper(piper_voice(name).fetch())
        for seed, text in enumerate(texts):
            audio = Audio.from_floats(piper.say(text, seed), piper.sample_rate)
            exact, rounded = (heard(asr, audio).text.split() for asr in (EXACT, WAV2VEC2))
            changed, words = changed + Levenshtein.distance(exact, rounded), words + len(exact)
    assert changed < 0.02 * words  # one scale for all of a product's input changes over 3%


@pytest.mark.parametrize("norm", ["group", "layer"])
def test_each_kind_of_wav2vec2_is_converted(norm, speech, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 64, "conv_dim": [48] * 7}
    kind = {"feat_extract_norm": norm, "do_stable_layer_norm": norm == "layer", "conv_bias": True}
    config = Wav2Vec2Config(num_hidden_layers=2, num_attention_heads=2, **sizes, **kind)
    Wav2Vec2ForCTC(config).save_pretrained(tmp_path)
    Wav2Vec2Processor.from_pretrained(WAV2VEC2.fetch()["model"].parent).save_pretrained(tmp_path)
    exact, rounded = (
        heard(asr.model_copy(update={"model": str(tmp_path)}), speech).text
        for asr in (EXACT, WAV2VEC2)
    )
    assert len(exact) > 50 and Levenshtein.normalized_distance(exact, rounded) < 0.15


def test_whisper_on_a_gpu_names_the_cublas_that_it_lacks():
    if list(distributions(name="nvidia-cublas-cu12")):
        pytest.skip("this environment has it")
    needs = missing_for(FAST.model_copy(update={"device": "cuda"}), runs_here=False)
    assert "needs nvidia-cublas-cu12" in needs[0] and missing_for(FAST) == []


@given(st.lists(st.sampled_from([0, 0, 3, 4, 4, 5, 6, 27])))
def test_letters_become_the_words_and_times_that_the_tokenizer_gives(ids):
    tokenizer, spelling = wav2vec2_spelling()
    theirs = tokenizer.decode(ids, output_word_offsets=True)["word_offsets"]
    ours = [(word, round(a * 50), round(b * 50)) for word, a, b in words_in(ids, spelling)]
    assert ours == [tuple(each.values()) for each in theirs]


@cache
def wav2vec2_spelling():
    folder = WAV2VEC2.fetch()["model"].parent
    model = SimpleNamespace(config=Wav2Vec2Config.from_pretrained(folder))
    return Wav2Vec2Processor.from_pretrained(folder).tokenizer, spelling_of(folder, model)


@pytest.mark.parametrize("length", [50, 16_000, 16_001, 47_999, 48_000, 48_160, 50_000])
def test_a_spectrogram_in_blocks_is_the_whole_one(length):
    fading = np.random.default_rng(0).normal(size=length) * np.logspace(0, -6, length)
    blockwise = InBlocks()
    blockwise.block_frames = 100
    np.testing.assert_allclose(blockwise(fading), FeatureExtractor()(fading), atol=1e-5)


def test_whisper_is_told_the_language():
    audio, row = recording("aishell")
    edits = score(row["text"], heard(FAST, audio, "zh").text, "zh", "spoken")
    assert edits.s + edits.d + edits.i < edits.n / 2


@pytest.mark.parametrize("rate", [8000, 24_000, 44_100, 48_000])
def test_any_rate_reaches_the_asr_at_16_khz(rate, monkeypatch):
    given = []
    monkeypatch.setattr(
        OnDemand, "ask", lambda _, __, samples: given.append(samples) or Heard("", 3)._asdict()
    )
    tone = np.sin(2 * np.pi * 440 * np.arange(3 * rate) / rate) / 2
    heard(FAST, Audio.from_floats(tone, rate))
    assert (len(given[0]), given[0].dtype) == (48_000, np.float32)
    assert np.abs(given[0]).max() <= 1
    assert np.abs(np.fft.rfft(given[0])).argmax() == 440 * 3


def test_long_audio_is_cut_in_its_pauses_and_none_is_lost():
    samples = np.ones(16_000 * 70, np.float32)
    samples[16_000 * 25 : 16_000 * 25 + 1600] = 0
    chunks = list(cut_at_pauses(samples, 30))
    assert np.array_equal(np.concatenate(chunks), samples)
    assert len(chunks[0]) == 16_000 * 25 + 800
    assert max(map(len, chunks)) <= 16_000 * 30


@pytest.mark.parametrize(
    ("text", "looped"),
    [
        ("火车进站了" + "啊" * 150, True),
        ("Next, " + "and so " * 12, True),
        ("It is 100000000000000 km.", False),
        ("No, no, no.", False),
    ],
)
def test_loops_are_flagged(text, looped):
    assert bool(LOOP.search(text)) == looped


def test_heard_seconds_come_from_the_windows_that_were_decoded():
    cut_at_20_s, finished = [1000, 5, 2000, 2000, 6], [1000, 5, 2200]

    def seconds(*windows):
        return heard_in("", [], windows, samples=16_000 * 73, first_timestamp=1000, cap=224).seconds

    assert (seconds(finished), seconds(cut_at_20_s, finished)) == (30, 50)
    assert seconds(cut_at_20_s, finished, finished) == 73
