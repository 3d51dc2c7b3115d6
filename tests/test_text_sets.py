import csv
import io
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from readback.config.load import load_round
from readback.config.round import TextSet
from readback.errors import InputError
from readback.plan.texts import freeze
from scripted import scripted_round
from support import ROOT, json_lines, shared, table

CLEAN = [("007", 'Go, "now".', "en"), ("第一章", "雨停了。", "zh")]


def read(tmp_path, name, content, **settings):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    texts = freeze([TextSet(file=tmp_path / name, **settings)])
    return [(text.id, text.text, text.language) for text in texts]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.jsonl",
            '{"id": "007", "text": "Go, \\"now\\"."}\n{"id": "第一章", "text": "雨停了。"}',
        ),
        (
            "a.JSONL",
            '\ufeff{"ID": "007", "Text": "Go, \\"now\\".", "Language": "en-US"}\r\n\r\n'
            '{"id": "第一章", "text": "雨停了。"}\r\n',
        ),
        ("a.csv", 'id,text,language\n007,"Go, ""now"".",en\n第一章,雨停了。,zh\n'),
        (
            "a.csv",
            "\ufeffMy texts;;\r\n;;\r\nID;Text ;Language;\r\n"
            '007;"Go, ""now"".";English;\r\n;;;\r\n第一章;雨停了。;ZH;\r\n',
        ),
        ("a.tsv", 'text\tnote\tid\nGo, "now".\tx\t007\n雨停了。\t\t第一章\n'),
        ("a.tsv", 'id\ttext\r\n007\t"Go, ""now""."\r\n第一章\t雨停了。\r\n'.encode("utf-16")),
        ("a.csv", 'sep=;\rid;text\r007;Go, "now".\r第一章;雨停了。'),
        ("meta.lst", '007|prompt|p.wav|Go, "now".\n第一章|雨停了。\n'),
    ],
)
def test_files_as_people_save_them(tmp_path, name, content):
    assert read(tmp_path, name, content) == CLEAN


@pytest.mark.parametrize(
    "texts",
    [
        ['"Go," she said.', "No."],
        ['"Go now', 'and stay there."'],
        ['"All of it."', '"Go," I said.'],
    ],
)
def test_a_tsv_that_quotes_nothing_keeps_its_texts_quotes(tmp_path, texts):
    content = "id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(texts))
    assert [text for _, text, _ in read(tmp_path, "a.tsv", content)] == texts


@pytest.mark.parametrize("delimiter", ",;\t")
@given(st.lists(st.text('a ,;"\n', max_size=6).map("{0}x{0}".format), min_size=1, max_size=3))
def test_what_a_spreadsheet_writes_is_read_back(tmp_path_factory, delimiter, texts):
    written = io.StringIO()
    csv.writer(written, delimiter=delimiter).writerows([("id", "text"), *enumerate(texts)])
    found = read(tmp_path_factory.getbasetemp(), "a.csv", written.getvalue())
    assert [text for _, text, _ in found] == [text.strip() for text in texts]


def test_plain_text_has_one_text_a_line(tmp_path):
    assert read(tmp_path, "a.txt", "One\u2028two.\r\n\r\n三。\r\n") == [
        ("a-1", "One\u2028two.", "en"),
        ("a-2", "三。", "zh"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"text": "Hi."}\n{"text": "Hi.",}', "a.jsonl:2: not JSON"),
        (
            "a.jsonl",
            '{"id": 1, "text": "Hi."}\n{"id": "1", "text": "Ho."}',
            "a.jsonl:2: the id '1' is already used at .*:1",
        ),
        ("a.jsonl", '{"text": " ... "}', "a.jsonl:1: no `text` with something to say"),
        (
            "a.jsonl",
            '{"text": "雨停了。", "language": "en"}',
            "a.jsonl:1: .* looks Chinese; write zh",
        ),
        (
            "a.jsonl",
            '{"text": "Salut.", "language": "fr"}',
            "a.jsonl:1: language: unknown language 'fr'",
        ),
        ("a.jsonl", '{"text": "Hi.", "role": "regresion"}', "a.jsonl:1: role"),
        ("a.txt", "Hi.\nПривет.", "a.txt:2: cannot tell the language"),
        ("a.txt", "Hi.\nCafé".encode("cp1252"), "a.txt:2: not UTF-8"),
        ("a.txt", "Hi.\0 And the rest.", "a.txt:1: .* control character"),
        ("a.txt", "\n", "no texts"),
        pytest.param(
            "a.txt",
            "word " * 90_000,
            "a.txt:1: .* at most 400,000 characters; split it",
            id="too long",
        ),
        ("a.csv", "id,text\n1,Hello, world\n", "a.csv:2: more cells"),
        ("a.csv", 'id,text\n1,"Hello\n2,World\n', "a.csv:2: unexpected end"),
        ("a.csv", "id,sentence\n1,Hello\n", "no header row with a `text` column"),
        ("a.csv", "text,langauge\nHi.,en", "a.csv:2: unknown key 'langauge'; write 'language'"),
        ("a.jsonl", '{"text": "Hi.", "roles": "main"}', "a.jsonl:1: unknown key 'roles'"),
        ("a.jsonl", '{"txt": "Hi."}', "a.jsonl:1: unknown key 'txt'; write 'text'"),
        ("a.jsonl", '{"id": "\\ud83d", "text": "Hi."}', "a.jsonl:1: id: "),
        ("a.jsonl", '{"text": "Hi \\ud83d."}', "a.jsonl:1: text: "),
        pytest.param("a.jsonl", "[" * 100_000, "a.jsonl:1: write one JSON object", id="deep"),
        ("a.tsv", "id\ttext\n1\tHello\tworld", "a.tsv:2: more cells .* take the tab out"),
        ("a.docx", "Hi.", "ends in one of"),
    ],
)
def test_bad_input_names_its_place(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, name, content)


def named_set(tmp_path, name):
    (tmp_path / "r.yaml").write_text(f"texts: {name}\nsystems: piper")
    return load_round(tmp_path / "r.yaml", tmp_path).texts[0]


def test_a_frozen_set_that_was_edited_is_refused(tmp_path):
    frozen = named_set(tmp_path, "english")
    moved = frozen.model_copy(update={"file": shutil.copy(frozen.file, tmp_path / "e.jsonl")})
    assert len(freeze([moved])) == 6
    moved.file.write_bytes(moved.file.read_bytes().replace(b"7:30", b"7:35"))
    with pytest.raises(InputError, match=f"was frozen as {frozen.sha256}"):
        freeze([moved])


@pytest.mark.parametrize(
    ("name", "count", "shortest", "longest"),
    [("english", 6, 54, 61), ("chinese", 6, 141, 149), ("heldout", 20, 50, 60)],
)
def test_the_sizes_of_the_shipped_sets(tmp_path, name, count, shortest, longest):
    texts = freeze([named_set(tmp_path, name)])
    assert len(texts) == count
    for text in texts:
        assert shortest <= len(text.text.split() if text.language == "en" else text.text) <= longest


def test_the_shipped_sets_are_frozen_and_share_no_text(tmp_path):
    sets = [named_set(tmp_path, file.stem) for file in (ROOT / "data" / "texts").iterdir()]
    texts = [text.text for text in freeze(sets)]
    assert all(each.sha256 for each in sets)
    assert len(set(texts)) == len(texts)


@pytest.mark.parametrize("name", ["ntrex.jsonl", "seed_en.jsonl"])
def test_real_sets_are_read_whole(name):
    file = shared(f"texts/{name}")
    assert [text.text for text in freeze([TextSet(file=file)])] == [
        row["text"].strip() for row in json_lines(file)
    ]


def test_ids_survive_a_round_whole(tmp_path):
    ids = ["007", "7", "NA", "null", "第一章", "Take", "take", "=1+1"]
    texts = {id_: "We go on" + " and on" * number for number, id_ in enumerate(ids)}
    folder = scripted_round(tmp_path, texts, {"mine": texts})
    outputs = table(folder, "outputs")
    assert outputs["text_id"].tolist() == ids and set(outputs["outcome"]) == {"complete"}
    with folder.table("per_text", ".csv").open(encoding="utf-8-sig") as file:
        assert {row["text_id"] for row in csv.DictReader(file)} == {*ids[:-1], "'=1+1"}
