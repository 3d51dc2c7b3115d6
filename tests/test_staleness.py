import os
import re
import shutil

import pytest
import soundfile

from interrupting import NOTED, VOICE
from readback.errors import InputError
from readback.plan.check import freeze_round
from readback.plan.imports import deciding_files
from readback.shipped import PACKAGE
from readback.store.content import Store
from readback.workflow.prune import prune
from readback.workflow.work import Work
from scripted import scripted_round
from support import generated, readback, succeeded

MODELS = """
texts: english
systems: [talker, blockflow, piper]
measures: dnsmos
"""
SYSTEMS, JUDGES = {"talker", "blockflow", "piper"}, {"whisper-base", "wav2vec2", "dnsmos"}


@pytest.mark.parametrize(
    ("edited", "redone"),
    [
        ("models/talker.py", {"talker"}),
        ("models/tcdbi.py", {"blockflow"}),
        ("models/teacher.py", {"talker", "blockflow"}),
        ("speak/stops.py", SYSTEMS),
        ("listen/whisper_windows.py", {"whisper-base"}),
        ("listen/wav2vec2_export.py", {"wav2vec2"}),
        ("listen/hearing.py", {"whisper-base", "wav2vec2"}),
        ("measure/meter.py", {"dnsmos"}),
        ("audio.py", SYSTEMS | JUDGES),
        *(
            (name, set())
            for name in (
                "report/page.py score/rules.py score/english.py findings/runs.py audit/audit.py "
                "errors.py progress.py cli.py texts/formats.py models/training/loop.py"
            ).split()
        ),
    ],
)
def test_editing_code_redoes_just_the_models_that_it_could_change(tmp_path, edited, redone):
    (tmp_path / "r.yaml").write_text(MODELS)
    assert (PACKAGE / edited).exists()
    assert redone == {
        model.name
        for model in freeze_round(tmp_path / "r.yaml", tmp_path).models()
        if f"readback/{edited}" in deciding_files(*model.modules())
    }


def test_a_changed_text_seed_setting_or_file_redoes_just_its_own_requests(tmp_path):
    def new_requests(texts="Go on. Stop.", seeds=1, **settings):
        (tmp_path / "t.txt").write_text(texts)
        content = f"texts: t.txt\nroutes: segment\nseeds: {seeds}\nsystems: [{NOTED | settings}]"
        return [(each.text, each.seed) for each in generated(tmp_path, content) if not each.reused]

    both = [("Go on. ", 1), ("Stop.", 1)]
    (tmp_path / "voice.py").write_text(VOICE.replace("0.15", "0"))
    assert new_requests() == both
    assert new_requests(name="renamed", timeout_seconds=99) == []
    assert new_requests("Go on. Wait.") == [("Wait.", 1)]
    assert new_requests(seeds=[1, 2]) == [("Go on. ", 2), ("Stop.", 2)]
    assert new_requests(revision="2") == both
    (tmp_path / "voice.py").write_text(VOICE.replace("0.15", "0.0"))
    assert new_requests() == both


def test_a_file_that_changes_under_its_old_size_and_date_is_noticed(tmp_path):
    sealed = scripted_round(tmp_path, {"a": "Go on now."}, {"mine": {"a": "Go on now."}})
    frozen = freeze_round(tmp_path / "r.yaml", tmp_path / "results")
    assert frozen.stamp() in sealed.manifest.read_text()
    before = (file := tmp_path / "mine" / "a.wav").stat()
    samples, rate = soundfile.read(file)
    soundfile.write(file, -samples, rate)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert frozen.stamp() not in sealed.manifest.read_text()


def test_a_recipes_weights_follow_its_own_voices_and_damage_is_noticed(tmp_path):
    recipe = "{extends: oscilla-decoder, voices: {mine: v.onnx}}"
    system = f"{{name: a, kind: oscilla-decoder, recipe: {recipe}}}"
    (tmp_path / "r.yaml").write_text(f"texts: english\nsystems: [{system}]")
    places = []
    for content in ("one", "two", "one"):
        (tmp_path / "v.onnx").write_text(content)
        places.append(freeze_round(tmp_path / "r.yaml", tmp_path).round.trained()["a"].weights)
    assert places[0] == places[2] != places[1]

    store, weights = Store.of(tmp_path), places[0]
    weights.parent.mkdir(parents=True)
    weights.write_text("trained")
    store.note_trained(weights)
    assert store.holds_trained(weights)
    weights.write_text("trainee")
    assert not store.holds_trained(weights)


def test_pruning_frees_just_what_no_round_uses(tmp_path, monkeypatch):
    monkeypatch.setenv("READBACK_STORE", str(tmp_path / "store"))
    store, texts = Store.of(tmp_path), {"a": "Go on now.", "b": "Stop."}
    kept = scripted_round(tmp_path / "kept", texts, {"mine": texts})
    needed = set(store.contents())
    gone = scripted_round(tmp_path / "gone", texts, {"mine": texts | {"b": "Stop it at once."}})
    everything = set(store.contents())
    (mine := store.root / "audio" / "my" / "song.wav").parent.mkdir()
    mine.write_text("not the store's")
    results = kept.root.parent
    kept.root.rename(results / "renamed")

    shutil.rmtree(gone.root)
    assert prune(results).freed == 0  # it has not been finished, so it could still be resumed
    for each in (kept, gone):
        Work(each.root.parent, "r", "").close()
    assert prune(results, dry_run=True).freed > 30_000
    assert set(store.contents()) == everything > needed
    assert re.match(r"Freed 0\.\d MB", succeeded(readback("prune", results)).stdout)
    assert set(store.contents()) == needed
    assert mine.exists()


def test_a_store_that_a_job_is_using_is_not_pruned(tmp_path):
    in_use = Store.of(tmp_path).used_by("run", tmp_path)
    with pytest.raises(InputError, match="a round is using it"):
        prune(tmp_path)
    del in_use
    assert prune(tmp_path).kept == 0


def test_a_script_that_an_analysis_imports_is_followed_and_not_sealed(tmp_path):
    files = {
        "r.yaml": "texts: regression\nsystems: talker\nanalysis: mine.smk",
        "mine.smk": "",
        "mine.py": "from tools import LONGEST",
        "tools.py": "import private",
        "private.py": "",
        "unrelated.py": "",
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    frozen = freeze_round(tmp_path / "r.yaml", tmp_path)
    stamp = frozen.stamp()
    (tmp_path / "unrelated.py").write_text("LONGEST = 3")
    assert frozen.stamp() == stamp
    (tmp_path / "private.py").write_text("LONGEST = 3")
    assert frozen.stamp() != stamp
    assert {each.name for each in frozen.code_files().values()} & set(files) == {
        "mine.smk",
        "mine.py",
    }
