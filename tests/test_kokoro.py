import json
import shutil
import tarfile

import pytest
from platformdirs import user_cache_path

from readback.errors import InputError
from support import (
    environment,
    generated,
    run_command,
    staged_round,
    succeeded,
    table,
    write_json_lines,
)


@pytest.fixture(scope="module")
def voices():
    """From the makers' npm package, which has them where a mirror of the hub does not."""
    environment("kokoro")
    cache = user_cache_path("readback-tests", ensure_exists=True)
    if not (cache / "package").exists():
        if not shutil.which("npm"):
            pytest.skip("needs npm, for Kokoro's voices")
        succeeded(run_command(["npm", "pack", "kokoro-js@1.2.1"], cwd=cache))
        with tarfile.open(cache / "kokoro-js-1.2.1.tgz") as package:
            package.extractall(cache, filter="data")
    return cache / "package" / "voices"


def test_english_and_mandarin_are_understood_and_cut_input_is_abnormal(voices, tmp_path):
    texts = {
        "en": "The train leaves at noon from the old station.",
        "zh": "今天天气很好，我们一起去公园散步。",
        "long": "妈妈。" * 75,
    }
    write_json_lines(
        tmp_path / "t.jsonl", [{"id": id_, "text": text} for id_, text in texts.items()]
    )
    system = json.dumps({"name": "kokoro", "voices": str(voices), "speed": 1})
    folder = staged_round(tmp_path, f"texts: t.jsonl\nsystems: [{system}]\nasrs: whisper-tiny")
    requests = table(folder, "requests")
    assert list(requests["stop"]) == ["FIXED_LENGTH", "FIXED_LENGTH", "ABNORMAL"]
    assert requests["reason"][2].startswith("cut input: 510 of")
    assert list(table(folder, "outputs")["outcome"]) == ["complete", "complete", "abnormal"]
    scores = table(folder, "scores").query("rules == 'spoken'").set_index("text_id")
    assert scores.loc[["en", "zh"], ["s", "d", "i"]].sum(axis=None) <= 3
    assert scores["n"]["long"] == 150  # scored against the whole text, and not what fitted


def test_a_missing_voice_names_the_mend(tmp_path):
    with pytest.raises(InputError, match=r"has no af_heart\.bin; set `voices`"):
        generated(tmp_path, "texts: regression\nsystems: [{name: kokoro, voices: .}]")
