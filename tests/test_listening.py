"""Listening tests, taken in Chromium by a script. Its ratings are made up."""

import numpy as np
import pandas as pd
import pytest

from readback.audio import Audio
from readback.audit.audit import audit
from readback.errors import InputError
from readback.rating.clips import anchor, levelled
from readback.rating.key import ANCHOR, HIDDEN_REFERENCE, Key
from readback.rating.results import results
from readback.rating.write import write_test
from scripted import RATE, scripted_round, tone
from support import readback, refused, succeeded

TEXTS = {
    "html": "Type <img src=x onerror=alert(1)> and </script> now",
    "zh": "火车马上就要到站停车",
}
SYSTEMS = ("alpha", "bravo", "studio")
SCORES = {"alpha/whole": 2, "bravo/whole": 4, "studio/whole": 5, HIDDEN_REFERENCE: 5, ANCHOR: 1}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    texts = TEXTS | {"river": "We walked along the river"}
    return scripted_round(tmp_path_factory.mktemp("rated"), texts, dict.fromkeys(SYSTEMS, texts))


def answer(page, key):
    """One trial, as a rater who agrees with SCORES."""
    assert page.locator("button.main").is_disabled()
    assert page.locator("fieldset:enabled").count() == 0
    scores = []
    for audio in page.locator("audio").all():
        audio.evaluate("audio => audio.play()")
        if clip := key.clips.get(audio.get_attribute("src")[6:-4]):
            scores.append(SCORES[clip.condition])
    if key.test == "mushra":
        for slider, score in zip(page.locator("[type=range]").all(), scores, strict=True):
            slider.fill(str(20 * score))
    else:
        better = 0 if scores[0] > scores[-1] else 2
        page.locator(".choice").nth(better if key.test == "ab" else 5 - scores[0]).click()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.click("button.main")


@pytest.mark.parametrize(
    ("kind", "reference", "trials", "means"),
    [
        ("mos", None, 6, [2, 4]),
        ("similarity", "studio", 6, [2, 4]),
        ("ab", None, 3, [1]),
        ("mushra", "studio", 3, [40, 80, 100, 20]),
    ],
)
def test_a_test_is_taken_and_read_back(browse, folder, tmp_path, kind, reference, trials, means):
    test = write_test(folder.root, kind, tmp_path / "t", systems=SYSTEMS[:2], reference=reference)
    page, key, shown = browse(test / "for-raters" / "index.html"), Key.of(test), set()
    for done in range(trials):
        assert f"{done + 1} of {trials}" in page.inner_text("main")
        if done == 1:
            page.reload()
            assert f"2 of {trials}" in page.inner_text("main")
        shown.update(page.locator("blockquote").all_inner_texts())
        answer(page, key)
    assert kind == "similarity" or shown > set(TEXTS.values())
    with page.expect_download() as download:
        page.click("text=Save answers")
    download.value.save_as(tmp_path / "r.csv")
    table = results(test, [tmp_path / "r.csv"]).table
    assert table.groupby("language")["mean"].agg(list).to_dict() == {"en": means, "zh": means}
    assert table["mean_low"].isna().all()  # one rater says nothing of others


@pytest.fixture(scope="module")
def mos(folder):
    run = succeeded(readback("listen", folder.root))
    assert "for-raters" in run.stdout
    return folder.root.with_name("r-mos")


def test_nothing_that_raters_get_names_a_system_and_the_round_is_unchanged(mos, folder):
    files = sorted((mos / "for-raters").rglob("*.*"))
    assert len(files) == 1 + 9
    secrets = [*SYSTEMS, *(path.stem for path in (folder.root / "audio").iterdir())]
    for file in files:
        assert not [
            each for each in secrets if each.encode() in file.name.encode() + file.read_bytes()
        ]
    assert audit(folder.root).findings == []
    assert "ratings may need its key" in refused(readback("listen", folder.root))


def write_ratings(path, key, rate, raters=("a", "b", "c")):
    rows = [
        (rater, name, rate(rater, clip)) for rater in raters for name, clip in key.clips.items()
    ]
    pd.DataFrame(rows, columns=["rater", "clip", "rating"]).to_csv(path, index=False)
    return path


def test_intervals_see_raters_who_differ_and_pairs_cancel_their_bias(mos, tmp_path):
    def rate(rater, clip):
        return {"alpha/whole": 1}.get(clip.condition, 3) + "abc".index(rater)

    file = write_ratings(tmp_path / "r.csv", Key.of(mos), rate)
    succeeded(readback("listen", mos, "--ratings", file, file))
    row = pd.read_csv(mos / "results.csv").query("language == 'en'").iloc[1]
    assert list(row["texts":"mean_high"]) == [2, 3, 6, 4, 3, 5]
    assert list(row["baseline":"tie"]) == ["alpha/whole", 2, 2, 2, 2, 0, 0]


def test_a_file_that_went_through_a_spreadsheet_gives_the_same_table(mos, tmp_path):
    file = write_ratings(tmp_path / "r.csv", Key.of(mos), lambda _, clip: SCORES[clip.condition])
    lines = [
        line.replace(",", ";").upper() + ",0" * bool(n)
        for n, line in enumerate(file.read_text().split())
    ]
    (tmp_path / "s.csv").write_bytes("\r\n".join(["\ufeffMy ratings;;", "", *lines, ";;"]).encode())
    assert results(mos, [tmp_path / "s.csv"]).table.equals(results(mos, [file]).table)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a,other,3", r"r\.csv:2: 'other' is not a clip of this test"),
        ("a,{},6", r"r\.csv:2: '6' is not a rating from 1 to 5"),
        ("a,{},good", "'good' is not a rating"),
        ("a,{0},3\na,{0},4", r"r\.csv:3: this rater gave \w+ 3 at .*r\.csv:2"),
        (",{},3", "needs its `rater`"),
        ("a,{},", "no ratings in it"),
    ],
)
def test_bad_ratings_are_named_by_line(mos, tmp_path, rows, message):
    (tmp_path / "r.csv").write_text("rater,clip,rating\n" + rows.format(min(Key.of(mos).clips)))
    with pytest.raises(InputError, match=message):
        results(mos, [tmp_path / "r.csv"])


def test_a_rater_who_misses_the_hidden_reference_is_left_out(folder, tmp_path):
    test = write_test(folder.root, "mushra", tmp_path / "t", reference="studio", language="en")
    file = write_ratings(
        tmp_path / "r.csv", Key.of(test), lambda rater, _: 50 if rater == "b" else 95
    )
    table, left_out = results(test, [file])
    assert (left_out, set(table["mean"]), set(table["language"])) == (["b"], {95}, {"en"})


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("mushra", {}, "needs a reading to compare with"),
        ("similarity", {}, "has no reference audio"),
        ("ab", {"systems": ["alpha"]}, "at least 2"),
        ("mos", {"systems": ["alfa"]}, "choose from alpha/whole"),
    ],
)
def test_a_test_that_cannot_be_made_leaves_nothing(folder, tmp_path, kind, options, message):
    with pytest.raises(InputError, match=message):
        write_test(folder.root, kind, tmp_path / "t", **options)
    assert not list(tmp_path.iterdir())
    with pytest.raises(InputError, match="inside the sealed round"):
        write_test(folder.root, "mos", folder.root / "test")


def test_clips_are_equally_loud_whatever_their_tails_and_the_anchor_is_dull():
    soft = Audio.from_floats(np.concatenate([tone(1) / 9, np.zeros(5 * RATE)]), RATE)
    peaks = [
        levelled(each, 24_000).samples[2000:20_000].max()
        for each in (soft, Audio.from_floats(tone(1), RATE))
    ]
    assert peaks[0] == pytest.approx(peaks[1], rel=0.02)
    noise = Audio.from_floats(np.random.default_rng(0).normal(0, 0.1, RATE), RATE)
    spectrum = np.abs(np.fft.rfft(anchor(noise).samples))
    assert spectrum[3600:].mean() < spectrum[:3000].mean() / 100
