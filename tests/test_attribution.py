"""Whose fault an error is: scripted stops and transcripts through every stage, to the report."""

import json

import pytest

from readback.plan.plan import Plan
from scripted import EOS, Reading, scripted_round
from support import table

ENGLISH = (
    "We took the long road past the mill and over the hill and then came down to the little harbor"
)
CHINESE = "火车马上就要到站停车"
SCRIPT = {
    "asr-loops": (CHINESE, Reading(CHINESE, CHINESE + "啊" * 150)),
    "asr-loses-the-end": (CHINESE, Reading(CHINESE, CHINESE[:4] + "啊" * 150)),
    "asr-capped": (CHINESE, Reading(CHINESE, CHINESE[:4] + "\ufffd", first_hits_cap=True)),
    "asr-in-english": (CHINESE, Reading(CHINESE, "The train is coming.")),
    "asr-traditional": (CHINESE, Reading(CHINESE, "火車馬上就要到站停車")),
    "no-eos": (ENGLISH, Reading(ENGLISH, tokens=(7,) * 192)),
    "early-eos": (ENGLISH, Reading(ENGLISH.rsplit(maxsplit=4)[0])),
    "at-once": (ENGLISH, Reading("", tokens=(EOS,))),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    texts, readings = ({id_: row[part] for id_, row in SCRIPT.items()} for part in (0, 1))
    return scripted_round(tmp_path_factory.mktemp("scripted"), texts, {"s": readings})


@pytest.mark.parametrize(
    ("id_", "judged", "edits", "flag", "kind"),
    [
        ("asr-loops", "EOS intact complete", [[0, 0, 150], [0, 0, 0]], "repetitive", "asr_loop"),
        (
            "asr-loses-the-end",
            "EOS disputed disputed",
            [[6, 0, 144], [0, 0, 0]],
            "repetitive",
            "asr_loop",
        ),
        (
            "asr-capped",
            "EOS disputed disputed",
            [[1, 5, 0], [0, 0, 0]],
            "the ASR hit its own cap",
            "asr_cap",
        ),
        (
            "asr-in-english",
            "EOS disputed disputed",
            [[10, 0, 6], [0, 0, 0]],
            "wrong script",
            "wrong_words",
        ),
        ("asr-traditional", "EOS intact complete", [[0, 0, 0]] * 2, "traditional characters", None),
        ("no-eos", "CAP_WITHOUT_EOS intact capped", [[0, 0, 0]] * 2, None, None),
        ("early-eos", "EOS faulty abnormal", [[0, 4, 0]] * 2, None, "missing_end"),
        ("at-once", "ABNORMAL faulty abnormal", [[0, 20, 0]] * 2, None, "missing_end"),
    ],
)
def test_stops_content_and_each_asr_stay_apart(folder, id_, judged, edits, flag, kind):
    output = table(folder, "outputs").set_index("text_id").loc[id_]
    assert list(output[["stop", "content", "outcome"]]) == judged.split()
    scores = table(folder, "scores").query("text_id == @id_ and rules == 'spoken'")
    assert scores[["s", "d", "i"]].to_numpy().tolist() == edits
    assert list(table(folder, "incidents").query("text_id == @id_")["kind"]) == [kind] * bool(kind)
    listing = folder.report.read_text("utf-8").split('id="listing">')[1].split("</script>")[0]
    shown = json.loads(listing)["outputs"][list(SCRIPT).index(id_)]
    assert [heard["flags"] for heard in shown["heard"]] == [[flag] * bool(flag), []]


def test_every_step_is_costed_and_the_decoding_is_on_record(folder):
    assert table(folder, "costs").set_index("language")["steps"]["en"] == 192 + 2 + 1
    decoding = {"temperature": 0, "beam_size": 1, "condition_on_previous_text": False}
    assert decoding.items() <= Plan.load(folder.plan).asr_identities["first"].settings.items()
