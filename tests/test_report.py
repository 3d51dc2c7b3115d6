"""The report in Chromium, offline and at a phone's width, and the notebook."""

import json

import pytest

from conftest import TEXTS
from readback.store.summary_files import read_summary
from scripted import scripted_round

HTML = "Type <img src=x onerror=alert(1)> and then </script><b>save</b> the whole page twice"
CHINESE = "开往海边的第一班列车在早上出发，站台会提前二十分钟开放。"
LONG = " ".join(["We walked along the river and went home for dinner."] * 3)


@pytest.fixture
def real(browse, small_round):
    return browse(small_round.folder.report)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    texts = {"<i>html<i>": HTML, "第一章": CHINESE, "long": LONG}
    readings = [HTML.rsplit(maxsplit=3)[0], CHINESE[:4] + CHINESE[10:], LONG]
    systems = {"好": texts, "poor": dict(zip(texts, readings, strict=True))}
    return scripted_round(tmp_path_factory.mktemp("report"), texts, systems, showcases=["第一章"])


@pytest.fixture
def page(browse, folder):
    return browse(folder.report)


def opened(page, *words):
    row = page.locator("#list .output")
    for each in words:
        row = row.filter(has=page.locator("summary", has_text=each))
    row.locator("summary").click()
    row.locator("audio").wait_for()
    return row


def test_the_answer_comes_first_and_holds_the_tables_figures(real, small_round):
    cells = real.locator("section").first.locator("tr", has_text="whole24").locator("td")
    errors = read_summary(small_round.folder, "errors")
    rates = [f"{row['rate']:.1%}" for row in errors if row["route"] == "whole24"]
    assert cells.all_inner_texts()[:7] == ["0", "2", "0", "0", "0/2 (0%–84%)", *rates]
    assert (
        max(cell.bounding_box()["x"] + cell.bounding_box()["width"] for cell in cells.all()) <= 390
    )


def test_every_table_and_plot_is_there_and_every_link_leads_somewhere(real, small_round):
    tables = {each.get_attribute("id") for each in real.locator("#tables details").all()}
    assert tables == set("outcomes errors groups sensitivity regression without_eos costs".split())
    assert real.evaluate("[...document.images].map(each => each.naturalWidth > 0)") == [True] * 5
    for href in real.locator("a").evaluate_all("all => all.map(a => a.getAttribute('href'))"):
        assert (
            real.locator(href).count()
            if href[0] == "#"
            else (small_round.folder.root / href).is_file()
        )


def test_real_audio_loads_with_its_pieces_and_its_stop(real):
    capped = opened(real, "007", "whole24")
    assert "CAP_WITHOUT_EOS after 24 of 24 steps" in capped.inner_text()
    real.wait_for_function("audio => audio.duration", arg=capped.locator("audio").element_handle())
    seconds = capped.locator("audio").evaluate("audio => audio.duration")
    assert seconds == pytest.approx(24 * 7 * 256 / 22_050, abs=0.01)
    assert opened(real, "007", "segment192").locator(".join").count() == 1
    assert opened(real, "a/<b>", "piper").locator("blockquote").inner_text() == TEXTS[1]["text"]
    assert real.title() == "small · Readback"


def test_html_stays_text(page):
    row = opened(page, "<i>html<i>", "poor")
    assert row.locator("blockquote").inner_text() == HTML
    assert row.locator(".transcript").first.inner_text().startswith(HTML[:60])
    assert row.locator("del").all_inner_texts() == ["whole page twice"] * 2
    assert page.locator("img[src=x]").count() == 0


def test_clicking_a_finding_plays_that_place(page):
    row = opened(page, "第一章", "poor")
    assert row.locator("del").all_inner_texts() == ["的第一班列车"] * 2
    assert row.locator("blockquote").get_attribute("lang") == "zh"
    row = opened(page, "<i>html<i>", "poor")
    row.locator(".finding", has_text="missing end").click()
    audio = row.locator("audio").element_handle()
    page.wait_for_function("audio => audio.played.length && audio.paused", arg=audio)
    assert audio.evaluate("audio => audio.played.start(0)") == pytest.approx(2 - 1.2, abs=0.05)


def test_showcases_are_told_apart_from_examples_chosen_afterwards(page):
    assert page.locator("#showcases summary b").all_inner_texts() == ["第一章"] * 2
    assert page.locator("#examples summary b").all_inner_texts() == ["<i>html<i>"]


def test_filters(page):
    def listed():
        return page.locator("#list summary b").all_inner_texts()

    page.select_option("[name=outcome]", "abnormal")
    assert listed() == ["<i>html<i>", "第一章"]
    page.select_option("[name=finding]", "skipped")
    assert listed() == ["第一章"]
    page.fill("[name=words]", "river")
    assert (listed(), page.inner_text("#count")) == ([], "0 of 6 outputs")


def test_a_phone_does_not_scroll_sideways(real):
    real.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    real.locator("#list audio").last.wait_for()
    assert real.evaluate("document.documentElement.scrollWidth") == 390


def test_a_thousand_outputs_are_drawn_only_as_they_are_asked_for(browse, tmp_path):
    texts = {f"t{number}": "Good night" for number in range(1000)}
    page = browse(scripted_round(tmp_path, texts, {"s": texts}).report)
    assert (page.locator(".output").count(), page.locator("audio").count()) == (40, 0)
    page.click("#more")
    assert page.locator(".output").count() == 80
    page.fill("[name=words]", "t999")
    assert page.locator(".output").count() == 1


def test_the_notebook_ran_and_drew_the_reports_plots(small_round):
    notebook = json.loads(small_round.folder.notebook.read_bytes())
    outputs = [output for cell in notebook["cells"] for output in cell.get("outputs", ())]
    assert sum("image/png" in output.get("data", ()) for output in outputs) == 5
    assert not [output for output in outputs if output["output_type"] in ("error", "stream")]
    assert notebook["metadata"]["papermill"]["parameters"] == {"folder": "."}
    assert not small_round.folder.notebook.stat().st_mode & 0o222
