import json
import os
import shutil
from functools import cache
from types import SimpleNamespace

import pytest
from filelock import FileLock
from hypothesis import settings
from playwright.sync_api import sync_playwright

from readback.config.systems.piper import TEACHER_VOICE, piper_voice
from readback.store.folder import RoundFolder
from support import ROOT, copied, environment, readback, run_command, succeeded, write_json_lines

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
os.environ.pop("READBACK_STORE", None)  # a developer's own store must not answer for the tests
# Two test processes share the cores, and threads that spin while they wait would starve both.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

TEXTS = [
    {
        "id": "007",
        "text": "The ferry leaves at noon, so bring a warm coat and meet us by the gate.",
        "group": "=travel",
    },
    {"id": "a/<b>", "text": "=Sums are hard. <script>document.title = 1</script> Ask again."},
    {"id": "NA", "text": "Good night.", "role": "regression"},
]
ROUND = """\
id: small
texts: texts.jsonl
systems:
  - talker
  - {name: piper, routes: [whole]}
routes: [whole768, {name: whole24, cap: 24}, segment192]
asrs: [whisper-tiny, wav2vec2]
rules: [spoken, standard, numbers, seed-tts-eval]
"""
SLOWEST = (
    "workflow",
    "qwen",
    "measured_rounds",
    "block_routes",
    "interrupts",
    "throughput",
    "docs",
)


def pytest_collection_modifyitems(items):
    """The slowest files first, so that both processes end together."""
    items.sort(key=lambda item: item.path.stem.removeprefix("test_") not in SLOWEST)


@pytest.fixture(scope="session")
def voice():
    return piper_voice(TEACHER_VOICE).fetch()


@pytest.fixture(scope="session")
def small_round(tmp_path_factory):
    """A real round, run once from a folder whose name is hard on shells and Snakemake."""
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    home, printed = shared / "我的 {rounds}: it's $here", shared / "printed.json"
    with FileLock(shared / "round.lock"):
        if not printed.exists():
            home.mkdir(exist_ok=True)
            write_json_lines(home / "texts.jsonl", TEXTS)
            (home / "small.yaml").write_text(ROUND)
            printed.write_text(json.dumps(vars(succeeded(readback("run", "small.yaml", cwd=home)))))
    run = SimpleNamespace(**json.loads(printed.read_text()))
    return SimpleNamespace(home=home, run=run, folder=RoundFolder(home / "results" / "small"))


@pytest.fixture
def copy(small_round, tmp_path):
    return copied(small_round.folder, tmp_path)


@pytest.fixture(scope="module")
def browse():
    """Opens a file offline, at a phone's width. A script's error or alert fails the module."""
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("needs chromium or google-chrome on the PATH")
    troubles = []
    with sync_playwright() as playwright:
        flags = ["--autoplay-policy=no-user-gesture-required"]
        browser = playwright.chromium.launch(executable_path=chromium, args=flags)

        def open_page(file):
            page = browser.new_page(offline=True, viewport={"width": 390, "height": 800})
            page.on("pageerror", lambda error: troubles.append(error))
            page.on("dialog", lambda dialog: troubles.append(dialog.message) or dialog.dismiss())
            page.goto(file.as_uri())
            return page

        yield open_page
    assert troubles == []


@pytest.fixture(scope="session")
def checkpoint(tmp_path_factory):
    """A tiny model with random weights, for an adapter whose real weights are too large to test."""

    @cache
    def make(name):
        folder = tmp_path_factory.mktemp(name)
        maker = [environment(name), ROOT / "tests" / "random_checkpoints.py", name, folder]
        succeeded(run_command(maker))
        return folder

    return make


@pytest.fixture(scope="session")
def tiny_wavlm(tmp_path_factory):
    """Random weights, in the layout of microsoft/wavlm-base-plus-sv."""
    from transformers import Wav2Vec2FeatureExtractor, WavLMConfig, WavLMForXVector

    folder = tmp_path_factory.mktemp("wavlm")
    sizes = {"hidden_size": 32, "intermediate_size": 32, "conv_dim": [8] * 7, "tdnn_dim": [8] * 5}
    config = WavLMConfig(num_hidden_layers=1, num_attention_heads=2, **sizes)
    WavLMForXVector(config).save_pretrained(folder)
    Wav2Vec2FeatureExtractor().save_pretrained(folder)
    return folder
