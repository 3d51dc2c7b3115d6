"""Bundles, the round that stands for format 1, and folders from strangers."""

import json
import os
import shutil
import sys
import zipfile

import pytest

from readback.audit.audit import audit
from readback.errors import InputError
from readback.store.folder import RoundFolder
from readback.store.sealed import Sealed
from support import ROOT, generated, readback, refused, run_command, succeeded
from test_audit import edit_json, rehash

FORMAT_1 = ROOT / "tests" / "format-1.zip"
DIGEST = "8a209afee6802613c6159326adb9181267104590eff807b033c844b4ec37d523"
# Runs a command, and lists what it opened or started apart from Python's own files and its input.
WATCHED = """
import atexit, sys
from readback.cli import main

seen = []
def watch(event, arguments):
    if event in ("open", "os.listdir", "os.scandir", "subprocess.Popen", "os.system", "exec",
                 "socket.connect", "pickle.find_class"):
        seen.append(f"{event} {getattr(arguments[0], 'co_filename', arguments[0])}")
sys.addaudithook(watch)
atexit.register(lambda: print(*seen, "torch" in sys.modules, sep="\\n", file=sys.stderr))
main()
"""


@pytest.fixture
def bag(tmp_path):
    shutil.unpack_archive(FORMAT_1, tmp_path)
    return tmp_path / "format-1"


@pytest.fixture
def received(bag, tmp_path):
    return RoundFolder((bag / "data").rename(tmp_path / "received"))


def test_a_round_of_format_1_audits_whole():
    verdict = audit(FORMAT_1, expect=DIGEST)
    assert (verdict.findings, verdict.digest) == ([], DIGEST)


def test_a_bundle_audits_with_nothing_else_and_checks_with_sha256sum(received, tmp_path):
    out = tmp_path / "给 you.zip"
    assert f"Bundle: {out}" in succeeded(readback("bundle", received.root, "--out", out)).stdout
    assert "exists" in refused(readback("bundle", received.root, "--out", out))
    shutil.rmtree(received.root)
    nothing = {"HOME": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    succeeded(readback("audit", out, "--expect", DIGEST, env=nothing))
    shutil.unpack_archive(out, tmp_path / "unpacked")
    bag = tmp_path / "unpacked" / "format-1"
    checked = succeeded(run_command(["sha256sum", "--check", "manifest-sha256.txt"], cwd=bag))
    assert checked.stdout.count(": OK") == len(RoundFolder(bag / "data").contents()) + 1
    assert audit(bag).findings == []


def test_an_unsound_round_is_not_bundled(received):
    received.report.write_text("Flawless.")
    assert readback("bundle", received.root).returncode == 1
    assert not list(received.root.parent.glob("*.zip"))


def repacked(tmp_path, *added):
    with zipfile.ZipFile(shutil.copy(FORMAT_1, tmp_path / "b.zip"), "a") as archive:
        for name, content in added:
            archive.writestr(name, content, zipfile.ZIP_DEFLATED)
    return tmp_path / "b.zip"


@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize(
    ("name", "content", "finding"),
    [
        ("format-1/../../escaped", "", "outside its bag"),
        ("/escaped", "", "outside its bag"),
        ("format-1/data/report.html", "", "twice in the bundle"),
        ("format-1/data/extra", "", "extra: added"),
        ("format-1/data/report.html/x", "", "damaged"),
        ("format-1/manifest-md5.txt", f"{'0' * 32}  ../format-1-secrets", "is outside it"),
        pytest.param("format-1/data/zeros", bytes(10**8), "times its size", id="a bomb"),
    ],
)
def test_a_bundle_that_was_added_to(tmp_path, name, content, finding):
    assert finding in str(audit(repacked(tmp_path, (name, content))))


def test_a_bundle_that_was_cut_short_or_is_none(tmp_path):
    (tmp_path / "half.zip").write_bytes(FORMAT_1.read_bytes()[:200_000])
    assert "damaged or cut short" in audit(tmp_path / "half.zip").findings[0]
    with pytest.raises(InputError, match="neither a round's folder nor a bundle"):
        audit(ROOT / "README.md")


def test_a_newer_format_is_refused_by_name(bag):
    edit_json(bag / "data" / "manifest.json", lambda manifest: manifest.update(format=7))
    file = shutil.make_archive(bag.parent / "new", "zip", bag.parent, bag.name)
    for command in ("audit", "report"):
        assert "new.zip: manifest.json: format 7 needs a newer" in refused(readback(command, file))


def test_a_strangers_code_is_never_run_and_their_paths_are_never_opened(received, tmp_path):
    (secret := tmp_path / "secret").write_text("raise SystemExit(9)")

    def point_outside(plan):
        for model in (
            *(each["system"] for each in plan["round"]["systems"]),
            *plan["round"]["asrs"]["en"],
        ):
            model.update({key: str(secret) for key in ("weights", "folder") if key in model})
            model.update({"python": str(secret)} if model["kind"] != "recordings" else {})
        plan["round"]["analysis"] = plan["round"]["texts"][0]["file"] = str(secret)

    edit_json(received.plan, point_outside)
    received.report.write_text("<script>alert(1)</script>")
    (received.root / "analysis" / "own.html").write_text("<script>alert(1)</script>")
    rehash(received)
    run = succeeded(run_command([sys.executable, "-c", WATCHED, "report", received.root]))
    *seen, has_torch = run.stderr.splitlines()
    assert f"open {received.plan}" in seen and has_torch == "False"
    assert not [each for each in seen if str(secret) in each or each.startswith("socket")]
    assert not [each for each in seen if each.startswith("exec") and str(tmp_path) in each]
    assert not [each for each in seen if each.startswith("pickle")]
    drawn = RoundFolder(tmp_path / "received-report")
    assert "alert(1)" not in drawn.report.read_text() and "talker" in drawn.report.read_text()
    assert {path.suffix for path in drawn.contents().values()} <= {
        ".wav", ".parquet", ".csv", ".json", ".png", ".html"
    }  # fmt: skip
    assert not (drawn.analysis / "own.html").exists()


@pytest.mark.parametrize("change", [{"model": "stranger/whisper"}, {"revision": "refs/pr/1"}])
def test_relistening_loads_no_model_of_a_strangers_choice(received, change):
    edit_json(received.plan, lambda plan: plan["round"]["asrs"]["en"][0].update(change))
    rehash(received)
    with pytest.raises(InputError, match=r"not one of Readback's ASRs.*--trust"):
        audit(received.root, relisten_to=1)


@pytest.mark.parametrize("name", ["manifest.json", "plan.json", "tables", "audio/pipe"])
def test_no_link_or_pipe_is_followed(bag, tmp_path, name):
    if (path := bag / "data" / name).exists():
        path.symlink_to(path.rename(tmp_path / "outside"))
    else:
        os.mkfifo(path)
    assert name in audit(bag).findings[0]
    assert name in audit(bag / "data").findings[0]
    with pytest.raises(InputError, match="not a plain file"):
        Sealed(bag / "data")


def test_a_files_name_cannot_write_on_the_terminal(received):
    (received.root / "x\x1b[2J\nsound").touch()
    assert "x\\x1b[2J\\nsound: added" in str(audit(received.root))


def test_the_snapshot_takes_no_stray_file(tmp_path):
    shutil.copytree(ROOT / "labs", tmp_path / "labs")
    for name in ("Snakefile", "workflow", "config", "data"):
        (shutil.copy if name == "Snakefile" else shutil.copytree)(ROOT / name, tmp_path / name)
    strays = "labs/readback/scratch.py labs/readback/report/draft.html workflow/rules/mine.smk"
    for name in (*strays.split(), "mine_keys.py", "mine_helper.py", "mine.smk"):
        (tmp_path / name).touch()
    (tmp_path / "mine.py").write_text("import mine_helper")
    (tmp_path / "r.yaml").write_text("{texts: english, systems: piper, analysis: mine.smk}")
    listing = (
        "from pathlib import Path; from readback.plan.check import freeze_round; "
        "print(*freeze_round(Path('r.yaml'), Path()).code_files().values(), sep='\\n')"
    )
    run = run_command([sys.executable, "-c", listing], cwd=tmp_path, env={"PYTHONPATH": "labs"})
    taken = {os.path.relpath(each, tmp_path) for each in succeeded(run).stdout.splitlines()}
    assert not taken & {*strays.split(), "mine_keys.py"}
    wanted = "mine_helper.py labs/readback/report/report.js labs/readback/score/english.py"
    assert taken >= {*wanted.split(), "workflow/rules/seal.smk", "labs/readback/speak/piper.py"}


def test_a_key_in_a_models_error_reaches_no_row_and_no_log(tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("VOICE_API_KEY", key := "sk-0123456789")
    (tmp_path / "voice.py").write_text(
        "import os, readback.adapter as adapter\n"
        "class Leaky:\n"
        "    def speak(self, prompt):\n"
        "        assert not prompt.seed, 'GET /say?key=' + os.environ['VOICE_API_KEY']\n"
        "        return adapter.Speech([0.0], 8000)\n"
    )
    system = {"name": "leaky", "kind": "python", "model": "voice:Leaky"}
    (request,) = generated(tmp_path, f"texts: regression\nsystems: [{json.dumps(system)}]")
    log = capfd.readouterr().err
    assert "key=[key]" in request.reason and "key=[key]" in log
    assert key not in request.model_dump_json() + log
