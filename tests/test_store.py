import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from readback.audio import Audio
from readback.files import digest, replacing
from readback.store.content import Store
from readback.store.folder import RoundFolder
from readback.store.manifest import Manifest, round_digest, seal
from readback.store.records import Hearing, Record, Sound


class Kept(Record):
    sound: Sound

    def sounds(self):
        return [self.sound]


SAMPLES = arrays(np.int16, st.integers(0, 300))


@given(SAMPLES, SAMPLES)
def test_audio_comes_back_and_hashes_are_equal_just_when_samples_are(first, second):
    with tempfile.TemporaryDirectory() as root:
        store = Store(Path(root))
        one, other = (store.put(Audio(samples, 8000)) for samples in (first, second))
        assert np.array_equal(Audio.read(store.wav(one.sha256)).samples, first)
        assert (one.sha256 == other.sha256) == np.array_equal(first, second)
        assert store.put(Audio(first.copy(), 8000)) == one


@given(st.text(), st.floats(0, 1e6))
def test_a_record_comes_back_under_its_key_alone(text, seconds):
    record = Hearing(
        text=text,
        heard_seconds=seconds,
        hit_cap=False,
        capped_calls=[],
        capped_spans=[],
        words=[text],
        word_spans=[(0, seconds)],
        looped=True,
        hardware="cpu",
        libraries="",
    )
    with tempfile.TemporaryDirectory() as root:
        Store(Path(root)).remember(digest(text), record)
        assert Store(Path(root)).recall(digest(text), Hearing) == record
        assert Store(Path(root)).recall(digest([text]), Hearing) is None


@given(SAMPLES, st.data())
def test_any_damage_reads_as_absent_and_is_mended_by_redoing_the_work(samples, data):
    with tempfile.TemporaryDirectory() as root:
        store, key = Store(Path(root)), digest("key")
        store.remember(key, Kept(sound=store.put(Audio(samples, 8000))))
        file = data.draw(st.sampled_from(sorted(p for p in Path(root).rglob("*") if p.is_file())))
        content = bytearray(file.read_bytes())
        at = data.draw(st.integers(0, len(content) - 1))
        content[at] ^= 1
        file.write_bytes(content[: data.draw(st.sampled_from([at, None]))])
        assert store.recall(key, Kept) is None
        store.remember(key, Kept(sound=store.put(Audio(samples, 8000))))
        assert store.recall(key, Kept).sound.samples == len(samples)


def test_a_failed_write_leaves_the_old_file_and_no_scratch(tmp_path):
    (tmp_path / "f").write_text("old")
    with pytest.raises(OSError, match="full"), replacing(tmp_path / "f") as scratch:
        scratch.write_text("half")
        raise OSError("full")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("f", "old")]


def test_the_store_can_live_elsewhere(tmp_path, monkeypatch):
    assert Store.of(tmp_path).root == tmp_path / ".store"
    monkeypatch.setenv("READBACK_STORE", str(tmp_path / "big disk"))
    assert Store.of(tmp_path).root == tmp_path / "big disk"


def test_sealing_never_overwrites(tmp_path):
    target, digests = RoundFolder(tmp_path / "r"), []
    for content in ("one", "two", "one", "three"):
        (tmp_path / "built").mkdir()
        (tmp_path / "built" / "file").write_text(content)
        manifest = Manifest(id="r", readback="0", scoring_rules={}, outcome_rules=1, inputs=None)
        seal(RoundFolder(tmp_path / "built"), manifest, target)
        digests.append(round_digest(target)[:12])
    assert {path.name: (path / "file").read_text() for path in tmp_path.iterdir()} == {
        f"r@{digests[0]}": "one",
        f"r@{digests[1]}": "two",
        f"r@{digests[0]}-2": "one",
        "r": "three",
    }
