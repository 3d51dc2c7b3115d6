import pytest

from readback.errors import InputError
from readback.plan.check import freeze_round
from readback.plan.plan import Plan
from readback.shipped import shipped
from readback.workflow.targets import Target


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "mine.yaml").write_text(content, "utf-8")
        return freeze_round(tmp_path / "mine.yaml", tmp_path / "results")

    return read


def test_defaults(read):
    frozen = read("texts: english\nsystems: talker")
    assert (frozen.round.id, frozen.round.rules) == ("mine", ("spoken", "standard"))
    assert list(frozen.asrs()) == ["whisper-base", "wav2vec2"]
    assert {(each.route.name, each.seed, each.cap) for each in frozen.outputs()} == {
        ("whole", 1, 2048)
    }


def test_a_system_has_its_own_routes_seeds_and_settings(read):
    frozen = read(
        "texts: regression\nseeds: [1, 2]\nroutes: [whole192]\n"
        "systems: [talker, {name: hot, like: talker, temperature: 1.2, seeds: 9, routes: [packed]}]"
    )
    assert [each.key[1:] for each in frozen.outputs()] == [
        ("talker", "whole192", 1),
        ("talker", "whole192", 2),
        ("hot", "packed", 9),
    ]
    talker, hot = (each.system for each in frozen.round.systems)
    assert (hot.weights, hot.temperature) == (talker.weights, 1.2)


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ("systems: talker\nroute: [whole]", ":3: unknown key 'route'; did you mean 'routes'"),
        (
            "systems:\n  - piper\n  - tallker",
            ":4: 'tallker' is not among the named systems; did you mean 'talker'",
        ),
        ("systems:\n  - name: talker\n    temprature: 1", ":4: unknown key 'temprature'"),
        (
            "systems:\n  - name: talker\n    temperature: -1",
            ":4: temperature: .* greater than or equal to 0",
        ),
        ("systems: [{name: x}]", ":2: x needs a `kind`"),
        ("systems: [talker, talker]", ":2: 'talker' is listed twice"),
        ("systems: [{name: ../x, like: talker}]", ":2: name: .* only letters"),
        ("systems: [{name: talker, weights: gone.safetensors}]", ":2: weights: no such file"),
        ("systems: talker\nsystems: piper", ":3: not valid YAML: found duplicate key"),
        ("systems: [talker", "not valid YAML"),
        ("systems: piper\nroutes: [whole768]", ":3: piper cannot be capped"),
        ("systems: talker\nroutes: []", ":3: the list is empty"),
        ("systems: talker\nroutes: [{name: r, cap: 99999}]", ":3: cap: .* 4096"),
        ("systems: talker\nseeds: [1, 1]", ":3: seeds: an entry is listed twice"),
        ("systems: talker\nrules: [spokn]", ":3: rules: Input should be 'standard'"),
        ("systems: talker\nbaseline: segment", ":3: the baseline is not a route"),
        ("systems: [{name: 007, like: talker}]", ":2: name: .* put it in quotes"),
        (
            'systems: [{name: s, kind: python, model: "a:B", options: {x: [api_key: sk-12345]}}]',
            ":2: options: `api_key` would be sealed with the round",
        ),
        pytest.param("#" * 2**20, "larger than 1 MB", id="too large"),
        (
            "systems: talker\nasrs: [{name: whisper-tiny, max_new_tokens: 448}]",
            ":3: max_new_tokens can be at most 224",
        ),
        ("systems: talker\nasrs: {zh: [whisper-tiny]}", "no ASR is listed for English"),
        ("systems: talker\nreproduces: yesterday", "not a sealed round"),
        ("systems: talker\nshowcases: [en99]", "the showcase 'en99' is not"),
        ("systems: talker\nlanguages: zh", "no text is in"),
        ("systems: [{name: qwen3-tts-greedy, top_k: 5}]", ":2: greedy decoding would ignore top_k"),
        ("systems: [{name: qwen3-tts, min_new_tokens: 9}]", ":2: unknown key 'min_new_tokens'"),
        ("seeds: 1", "a round needs `systems`"),
    ],
)
def test_a_bad_round_is_refused_with_its_place(read, rest, message):
    with pytest.raises(InputError, match=message):
        read(f"texts: english\n{rest}")


def test_ids_are_taken_as_they_are_written(tmp_path):
    (tmp_path / "t.csv").write_text("id,text\n007,Go.\n1.10,Stop.\nnull,Wait.")
    file = tmp_path / "第一章 (copy).yml"
    file.write_text("texts: t.csv\nsystems: piper\nshowcases: [007, 1.10, null]\ntitle: 2026")
    made = freeze_round(file, tmp_path).round
    assert (made.id, made.showcases, made.title) == ("第一章-copy", ("007", "1.10", "null"), "2026")
    file.write_text("texts: t.csv\r\nsystems: piper\r\nshowcases: 007\r\nid: 007", "utf-16")
    made = freeze_round(file, tmp_path).round
    assert (made.id, made.showcases) == ("007", ("007",))


def test_a_model_is_not_asked_for_a_language_that_it_lacks(read):
    with pytest.raises(
        InputError, match="talker does not speak Chinese, the language of zh01_time"
    ):
        read("texts: [english, chinese]\nsystems: talker")
    with pytest.raises(InputError, match="wav2vec2 does not hear Chinese"):
        read("texts: chinese\nsystems: [{name: piper, voice: zh_CN-huayan-medium}]\nasrs: wav2vec2")


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ("systems: [{name: talker, weights: mine.yaml}]", "not a talker's weights"),
        (
            "systems: talker\nasrs: [{name: wav2vec2, model: openai/whisper-tiny}]",
            "not a wav2vec2 model",
        ),
        ("systems: talker\nasrs: [{name: whisper-tiny, model: .}]", "has no config.json"),
    ],
)
def test_wrong_model_files_are_refused_before_anything_loads(read, rest, message):
    with pytest.raises(InputError, match=message):
        Plan.make(read(f"texts: english\n{rest}"), "run")


@pytest.mark.parametrize(
    ("name", "texts", "outputs"),
    [
        ("quickstart", 7, 35),
        ("tcdbi", 200, 2480),
        ("oscilla", 20, 440),
        ("oscillatts", 20, 100),
        ("round2", 7, 14),
        ("round3", 16, 48),
        ("round3-cpu", 8, 24),
        ("round4", 9, 27),
        ("round4-cpu", 5, 15),
        ("round5", 13, 39),
        ("round5-cpu", 7, 42),
        ("round6", 28, 420),
        ("round6-cpu", 20, 220),
        ("bilingual", 12, 24),
    ],
)
def test_the_sizes_of_the_shipped_rounds(read, name, texts, outputs):
    frozen = read(f"extends: {name}\nreproduces:")
    assert (frozen.round.id, len(frozen.texts), len(list(frozen.outputs()))) == (
        "mine",
        texts,
        outputs,
    )


def test_a_round_extends_another_whose_paths_stay_its_own(read, tmp_path):
    (tmp_path / "base").mkdir()
    (tmp_path / "base" / "t.txt").write_text("Hello.")
    (tmp_path / "base" / "r.yaml").write_text("{id: base, texts: t.txt, systems: piper, seeds: 7}")
    (output,) = read("extends: base/r.yaml\nsystems: talker").outputs()
    assert output.key == ("t-1", "talker", "whole", 7)
    with pytest.raises(InputError, match="in a circle"):
        read("extends: mine.yaml")


@pytest.mark.parametrize("name", ["round3", "round4", "round5", "round6"])
def test_a_gpu_round_says_all_that_this_machine_lacks(name, tmp_path, monkeypatch):
    monkeypatch.setattr("readback.worker.runtime.python_of", lambda name: None)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError) as refusal:
        Target(shipped("rounds")[name], tmp_path).pending(runs_here=True)
    for need in (
        "readback env qwen-tts",
        "readback env qwen-asr",
        "qwen3-tts-greedy needs a CUDA GPU",
    ):
        assert need in str(refusal.value)


def test_the_stamp_follows_texts_settings_and_weights_and_nothing_else(read, tmp_path):
    text, weights = tmp_path / "t.txt", tmp_path / "w.safetensors"
    content = "texts: t.txt\nsystems: [{name: talker, weights: w.safetensors}]\n"
    text.write_text("Hello.")
    weights.write_bytes(b"1")
    stamps = [read(content).stamp()]
    assert read(f"# a comment\n{content}").stamp() == stamps[0]
    stamps.append(read(f"{content}seeds: 2").stamp())
    text.write_text("Hello!")
    stamps.append(read(content).stamp())
    weights.write_bytes(b"22")
    stamps.append(read(content).stamp())
    assert len(set(stamps)) == 4
