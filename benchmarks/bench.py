"""Readback beside its peers, as whole commands on fresh inputs. A ratio is their time over ours."""

import argparse
import json
import os
import random
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cached_property
from itertools import islice
from pathlib import Path

import material
import pandas as pd
from footprint import footprint
from spliced import spliced_round
from timing import READBACK, alone, compare, run

from readback.audio import Audio, concatenate
from readback.config.load import named_asr
from readback.listen.whisper_ctranslate2 import model_folder
from readback.plan.identity import weights_digest
from readback.shipped import HOME
from readback.store.folder import RoundFolder
from readback.store.manifest import hash_files

_PEERS = Path(__file__).with_name("peers")
_CLIPS_IN_A_PARAGRAPH = 10


class Bench:
    def __init__(self, home: Path, seed: int, turns: int, minutes: float) -> None:
        self.home, self.rng, self.turns, self.minutes = home, random.Random(seed), turns, minutes

    def long(self) -> None:
        self._recordings("recordings of 15-65 s", long=True)

    def short(self) -> None:
        self._recordings("clips of about 4 s", long=False)

    def round(self) -> None:
        to_say = material.sentences(self.rng)
        texts = [" ".join(islice(to_say, self.rng.randint(1, 5))) for _ in range(32)]
        file = material.round_of(self.home / "round", texts, systems="talker", timing="throughput")
        self._beside("plain script / a round of 32 texts", file, "plain.py")

    def batches(self) -> None:
        print(run(sys.executable, _PEERS.with_name("batches.py"), self.rng.getrandbits(31)), end="")

    def score(self) -> None:
        file = material.write_lines(self.home / "pairs.jsonl", material.pairs(self.rng, 20_000))
        printed = set()
        compare(
            "normaliser and jiwer / readback score, 20,000 pairs",
            lambda _: printed.add(run(sys.executable, _PEERS / "scoring.py", file)),
            lambda _: printed.add(run(*READBACK, "score", file, "--rules", "standard")),
            self.turns,
        )
        print("  the counts are", "equal" if len(printed) == 1 else "NOT EQUAL")

    def audit(self) -> None:
        texts = round(10 * 3600 / self._clip_seconds / _CLIPS_IN_A_PARAGRAPH)
        home = self.home / "audit"
        file = spliced_round(self._clips, home, self.rng, texts, _CLIPS_IN_A_PARAGRAPH)
        run(*READBACK, "run", file, "--out", home)
        files = (folder := RoundFolder(home / "round")).contents()
        for name, ours in {
            "its hashing": lambda _: hash_files(files),
            "readback audit": lambda _: run(*READBACK, "audit", folder.root),
        }.items():
            compare(
                f"sha256sum / {name}, 10 hours in {texts} outputs",
                lambda _: run("sha256sum", *files.values()),
                ours,
                self.turns,
            )

    def again(self) -> None:
        file = self._clips.root.parents[1] / "round.yaml"
        results = self._clips.root.parent
        snakemake = (sys.executable, "-m", "snakemake", "--snakefile", HOME / "Snakefile")
        commands = {
            "readback run": (*READBACK, "run", file, "--out", results),
            "snakemake": (*snakemake, "-d", results, "--config", f"round={file}", "results=."),
        }
        for name, command in commands.items():
            alone(f"a finished round again, by {name}", _running(*command), 5)
        alone("readback --help", _running(*READBACK, "--help"), 5)

    def scale(self) -> None:
        for texts in (1000, 10_000):
            home = self.home / f"scale-{texts}"
            file = spliced_round(self._clips, home, self.rng, texts, clips_each=3)
            stages: dict[str, list[str]] = {
                "freeze": [str(file)],
                "plan": [],
                "generate": ["it"],
                "join": [],
            }
            stages |= {"transcribe": ["whisper-base", "wav2vec2"]}
            stages |= {each: [] for each in ("score", "tables", "report", "notebook", "seal")}
            stage = (sys.executable, "-m", "readback.workflow", home, "round", "0")
            for name, subjects in stages.items():
                for subject in subjects or [""]:
                    print(f"{texts} texts, {name}: {footprint(*stage, name, subject)}", flush=True)
            print(f"{texts} texts, audit: {footprint(*READBACK, 'audit', home / 'round')}")
            run("rm", "-r", home)

    def hour(self) -> None:
        some = list(material.recordings(self.rng, 10, long=False))
        texts, clips = zip(*self.rng.sample(some * 6, len(some) * 6), strict=True)
        (self.home / "hour.txt").write_text("\n".join(texts))
        (self.home / "hour.wav").write_bytes(concatenate(clips, 0).wav())
        check = ("check", self.home / "hour.wav", "--text-file", self.home / "hour.txt")
        print(f"readback check, one hour: {footprint(*READBACK, *check, statuses=(0, 1))}")

    def _recordings(self, name: str, *, long: bool) -> None:
        recorded = material.recordings(self.rng, self.minutes, long=long)
        file = material.recorded_round(self.home / ("long" if long else "short"), recorded)
        asr = named_asr("whisper-base")
        whisper = model_folder(asr.fetch()["model"].parent, weights_digest(asr), "cpu")
        name = f"tuned script / readback run, {self.minutes:g} minutes of {name}"
        self._beside(name, file, "tuned.py", file.with_name("wavs"), whisper)

    def _beside(self, name: str, file: Path, peer: str, *arguments: Path) -> None:
        theirs: dict[str, float] = {}
        script = (sys.executable, _PEERS / peer, file.with_name("texts.jsonl"), *arguments)
        compare(
            name,
            lambda _: theirs.update(json.loads(run(*script))),
            lambda turn: run(*READBACK, "run", file, "--out", file.with_name(str(turn))),
            self.turns,
            warm_up=False,
        )
        rates = pd.read_parquet(RoundFolder(file.with_name("0") / "round").table("sensitivity"))
        for asr, ours in rates[rates["rules"] == "standard"][["asr", "rate"]].to_numpy():
            print(f"  WER under {asr}: {theirs[asr]:.2%} / {ours:.2%}", flush=True)

    @cached_property
    def _clips(self) -> RoundFolder:
        """A finished round of short clips. Making it also converts the ASRs, which is done once."""
        home = self.home / "clips"
        file = material.recorded_round(home, material.recordings(self.rng, 3, long=False))
        run(*READBACK, "run", file, "--out", home / "results")
        return RoundFolder(home / "results" / "round")

    @property
    def _clip_seconds(self) -> float:
        clips = [Audio.read(each) for each in (self._clips.root / "audio").iterdir()]
        return sum(len(each.samples) / each.rate for each in clips) / len(clips)


def _running(*command: object) -> Callable[[int], str]:
    return lambda _: run(*command)


def main() -> None:
    usual = ["again", "long", "short", "round", "batches", "score", "audit"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"default: {' '.join(usual)}; also scale, hour")
    parser.add_argument("--seed", type=int, default=int(time.time()))
    parser.add_argument("--turns", type=int, default=3)
    parser.add_argument("--minutes", type=float, default=15, help="of recordings")
    given = parser.parse_args()
    if unknown := set(given.cases) - {*usual, "scale", "hour"}:
        parser.error(f"no such case: {min(unknown)}")
    os.environ.pop("READBACK_STORE", None)
    print(f"Seed {given.seed}, {os.cpu_count()} cores", flush=True)
    with tempfile.TemporaryDirectory() as home:
        bench = Bench(Path(home), given.seed, given.turns, given.minutes)
        for case in given.cases or usual:
            getattr(bench, case)()


if __name__ == "__main__":
    main()
