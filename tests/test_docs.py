"""The docs against the product: they name all of it, and their examples work."""

import argparse
import os
import re
import shlex
import shutil
import sys
from pathlib import Path
from typing import get_args

import pytest
from pydantic import BaseModel
from ruamel.yaml import YAML

from readback.audio import Audio
from readback.cli import parser
from readback.config.document import Node
from readback.config.recipe import Recipe, read_recipe
from readback.config.round import Round
from readback.models.piper_voice import SeededPiper
from readback.plan.check import freeze_alone
from readback.rating.key import Key
from readback.store.folder import RoundFolder
from readback.store.manifest import round_digest
from speech_server import serving
from support import ROOT, run_command, succeeded, write_json_lines

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
DOCS = "\n".join(page.read_text() for page in PAGES)
SAID = "Do open the gate before the ferry has docked, and keep your ticket"
# These take long, need a cluster or more packages, or are another test's subject: they are parsed.
NOT_RUN = re.compile(
    r"^(make|pip|\.ci/run|\. ) ?|readback train|slurm|heldout|examples/|training/|elsewhere|--pair"
    r"|--relisten"
)


def blocks(language):
    return [
        pytest.param(block, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, block in enumerate(
            re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.S)
        )
    ]


def block_with(language, words):
    return next(each.values[0] for each in blocks(language) if words in each.values[0])


def keys_of(annotation):
    inner, keys = get_args(annotation), set()
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        keys = set(annotation.model_fields)
        inner = [field.annotation for field in annotation.model_fields.values()]
    return keys.union(*map(keys_of, inner))


def test_every_key_is_documented():
    keys = keys_of(Round | Recipe) - {"found"}  # which planning fills in
    assert len(keys) > 100
    assert {key for key in keys if not re.search(rf"`{key}[`:]|\b{key}: ", DOCS)} == set()


def test_every_command_and_option_is_documented():
    page = (ROOT / "docs" / "commands.md").read_text()
    (commands,) = (
        each for each in parser()._actions if isinstance(each, argparse._SubParsersAction)
    )
    for name, command in commands.choices.items():
        row = next(line for line in page.splitlines() if line.startswith(f"| `readback {name} "))
        assert {each for each in command._option_string_actions if each not in row} <= {
            "-h",
            "--help",
        }


def test_every_link_leads_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                titles = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
                anchors = [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in titles]
                assert anchor in anchors, (page.name, path, anchor)


@pytest.fixture(scope="module")
def home(tmp_path_factory, voice):
    """The files that the examples name."""
    home, piper = tmp_path_factory.mktemp("docs"), SeededPiper(voice)
    take = Audio.from_floats(piper.say(SAID, 1) * 0.9, piper.sample_rate).wav()
    for name in ("take", "wavs/a", "people/a", "generated/a"):
        (home / name).parent.mkdir(exist_ok=True)
        (home / f"{name}.wav").write_bytes(take)
    for name in ("chapter", "people"):
        write_json_lines(home / f"{name}.jsonl", [{"id": "a", "text": SAID}])
    for name in ("book.txt", "transcripts.csv", "mine.safetensors", "LJSpeech-1.1/metadata.csv"):
        (home / name).parent.mkdir(exist_ok=True)
        (home / name).write_text("text\n")
    for language, line in {"en": f"a|{SAID}|take.wav", "zh": "b|雨停了。|take.wav"}.items():
        (folder := home / "seedtts_testset" / language).mkdir(parents=True)
        (folder / "meta.lst").write_text(line)
        (folder / "take.wav").write_bytes(take)
    return home


def shell(line, home):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return run_command(["bash", "-c", line], cwd=home, env=os.environ | {"PATH": path})


@pytest.mark.parametrize("block", blocks("yaml"))
def test_each_round_and_recipe_is_accepted(home, block):
    fields, file = YAML().load(block), home / "example.yaml"
    if "model" in fields or "corpus" in fields:
        file.write_text(block)
        assert read_recipe(Node.load(file)).model
        return
    if "extends" not in fields:
        rest = {"texts": "chapter.jsonl", "systems": "blockflow"}
        rest |= {"routes": "segment"} if "limits" in fields else {}
        block += "".join(f"{key}: {rest[key]}\n" for key in rest if key not in fields)
    file.write_text(block)
    assert list(freeze_alone(file, home).outputs())


@pytest.mark.parametrize("block", {each.values[0]: each for each in blocks("console")}.values())
def test_each_console_example_prints_what_it_shows(home, block):
    command, shown = re.fullmatch(r"\$ (.*?[^\\])\n(.*)", block, re.S).groups()
    printed = shell(command, home).stdout
    if "take.wav" in command:  # it is another recording, with the same faults
        shown, printed = (re.sub(r"[\d.]+", "", each).split() for each in (shown, printed))
    assert printed == shown


# The others are parts of workflows, which the next test and test_installed.py run.
@pytest.mark.parametrize(
    "block", [each for each in blocks("python") if not re.search("# mine|module ", each.values[0])]
)
def test_each_python_example_runs(home, block, monkeypatch):
    import torch

    from readback.models.oscilla import Snake

    monkeypatch.chdir(home)
    given = {"takes": [(Audio.read(home / "take.wav").floats(24_000), SAID)]}
    exec(block, names := given | {"decoder": torch.nn.Sequential(Snake(4))})
    assert names.keys() - given.keys() - {"decoder", "__builtins__"}


def test_the_commands_run_in_turn_on_the_readmes_round(home, voice):
    for name in ("mine.smk", "mine.py"):
        (home / name).write_text(block_with("python", f"# {name}"))
    (home / "Snakefile").write_text(f"include: {str(ROOT / 'Snakefile')!r}")
    mine = RoundFolder(home / "results" / "mine")
    lines = [line for each in blocks("sh") for line in each.values[0].splitlines()]
    with serving(SeededPiper(voice)) as server:
        content = block_with("yaml", "chapter.jsonl  ").replace("8880", str(server.server_port))
        content = content.replace("af_heart", "af_heart, revision: one")
        (home / "mine.yaml").write_text(content + "analysis: mine.smk")
        for line in dict.fromkeys(each.partition("  #")[0].strip() for each in lines):
            if NOT_RUN.search(line):
                assert_is_well_formed(line.replace("DIGEST", "0" * 64))
                continue
            if "compare" in line:
                for name in ("before", "after"):
                    shutil.copytree(mine.root, mine.root.with_name(name))
            if "--ratings" in line:
                clips = Key.of(home / "results" / "mine-mushra").clips
                rows = "".join(f"ann,{clip},95\n" for clip in clips)
                (home / "ratings-ann.csv").write_text(f"rater,clip,rating\n{rows}")
            digest = round_digest(mine) if "DIGEST" in line else ""
            succeeded(shell(line.replace("DIGEST", digest), home))
    assert (mine.analysis / "mine" / "longest.csv").exists()


def assert_is_well_formed(line):
    program, *arguments = shlex.split(line)
    if program == "readback":
        parser().parse_args(arguments)
    elif program == "make":
        succeeded(run_command([program, "--dry-run", *arguments], cwd=ROOT))
    elif program == "snakemake":
        from snakemake.cli import get_argument_parser

        get_argument_parser().parse_args(arguments)


def test_ci_runs_the_readmes_first_commands():
    ci = (ROOT / ".ci" / "run").read_text().splitlines()
    first = [line.partition("#")[0].strip() for line in blocks("sh")[0].values[0].splitlines()]
    assert first == ["make round", "make test"] == [line for line in ci if line in first]
