"""Readback away from its checkout."""

import os
import site
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from readback.audit.audit import audit
from readback.config.load import named_asr
from support import ROOT, run_command, run_module, succeeded

ROUND = "{texts: t.txt, systems: talker, asrs: whisper-tiny, notebook: false}"


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """That of a new environment with the built wheel, which borrows this one's other packages."""
    home = tmp_path_factory.mktemp("wheel")
    succeeded(run_module("hatchling", "build", "-t", "wheel", "-d", home, cwd=ROOT))
    succeeded(run_module("venv", "--without-pip", home / "env"))
    python = home / "env" / "bin" / "python"
    succeeded(run_module("pip", "--python", python, "install", "--no-deps", *home.glob("*.whl")))
    (packages,) = home.glob("env/lib/*/site-packages")
    (packages / "others.pth").write_text(site.getsitepackages()[0])
    return python


@pytest.fixture
def offline(voice):
    """An environment whose only way out is a proxy that notes each request and refuses it."""
    named_asr("whisper-tiny").fetch()
    asked = []

    class Refusing(BaseHTTPRequestHandler):
        def log_message(self, *said):
            asked.append(said)

    with ThreadingHTTPServer(("127.0.0.1", 0), Refusing) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        kept = {k: v for k, v in os.environ.items() if "PROXY" not in k.upper()}
        kept.pop("PYTHONPATH", None)
        yield kept | {"all_proxy": f"http://127.0.0.1:{proxy.server_port}"}
        proxy.shutdown()
    assert asked == []


def test_another_snakefile_runs_a_round_from_the_wheel_as_a_module_offline(
    python, offline, tmp_path
):
    docs = (ROOT / "docs" / "installing.md").read_text()
    (tmp_path / "Snakefile").write_text(docs.split("```python\n")[1].split("```")[0])
    (tmp_path / "t.txt").write_text("The water is cold.")
    (tmp_path / "mine.yaml").write_text(ROUND)
    options = {"cwd": tmp_path, "env": offline}
    run = succeeded(run_command([python, "-m", "snakemake", "--cores", "all"], **options))
    plan = (tmp_path / "results" / "mine" / "plan.json").read_text()
    assert "site-packages/readback/home/data/weights/talker" in plan
    assert audit(tmp_path / "results" / "mine").findings == []
    again = succeeded(run_command([python.with_name("readback"), "run", "mine.yaml"], **options))
    assert again.stdout in run.stdout and not again.stderr
