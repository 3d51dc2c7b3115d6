"""The `readback` command's arguments."""

import argparse
import re
import sys
from pathlib import Path

import readback
from readback import commands
from readback.errors import exit_on_input_error
from readback.progress import print_in_utf8
from readback.shipped import ENVIRONMENTS
from readback.startup import rare_collections


def _count(written: str) -> int:
    if not written.isdecimal() or not int(written):
        raise argparse.ArgumentTypeError(f"{written!r} is not a whole number above 0")
    return int(written)


def _digest(written: str) -> str:
    if not re.fullmatch("[0-9a-fA-F]{64}", written):
        raise argparse.ArgumentTypeError("a digest is 64 hexadecimal digits")
    return written


def _pair(written: str) -> tuple[str, str]:
    old, _, new = written.partition("=")
    if not (old and new):
        raise argparse.ArgumentTypeError("write OLD=NEW, such as talker/whole=mine/segment")
    return old, new


def parser() -> argparse.ArgumentParser:
    from readback.rating.scales import SCALES
    from readback.score.rules import RULES
    from readback.texts.segment import LIMITS

    top = argparse.ArgumentParser(prog="readback", description=readback.__doc__)
    parsers = top.add_subparsers(title="commands", required=True, metavar="COMMAND")

    def command(name: str, action: object, purpose: str) -> argparse.ArgumentParser:
        added = parsers.add_parser(name, help=purpose, description=purpose)
        added.set_defaults(action=action)
        return added

    run = command("run", commands.run, "run, seal and audit a round: exit 1 if it misses a limit")
    run.add_argument(
        "round", metavar="ROUND", help="a round's YAML file, or a shipped round such as quickstart"
    )
    run.add_argument(
        "--out",
        type=Path,
        default=Path("results"),
        metavar="DIR",
        help="writes DIR/<id> (default: results)",
    )
    run.add_argument("--cores", type=_count, metavar="N", help="CPU cores to use (default: all)")
    run.add_argument("--profile", metavar="P", help="slurm, or a Snakemake profile's folder")

    audit = command(
        "audit", commands.audit, "check a sealed round: exit 0 sound, 1 findings, 2 misuse"
    )
    audit.add_argument("folder", type=Path, metavar="DIR|BUNDLE")
    audit.add_argument(
        "--expect", type=_digest, metavar="DIGEST", help="the digest that the round must have"
    )
    audit.add_argument(
        "--relisten", type=_count, default=0, metavar="N", help="transcribe N random outputs again"
    )
    audit.add_argument(
        "--trust",
        nargs="+",
        default=(),
        metavar="MODEL",
        help="other ASRs that it may load to do so",
    )

    bundle = command("bundle", commands.bundle, "audit a round, and pack it as a BagIt archive")
    bundle.add_argument("folder", type=Path, metavar="DIR")
    bundle.add_argument("--out", type=Path, metavar="FILE", help="default: DIR.zip")

    report = command("report", commands.report, "audit a received round, and draw its report anew")
    report.add_argument("folder", type=Path, metavar="DIR|BUNDLE")
    report.add_argument("--out", type=Path, metavar="DIR", help="default: beside it")

    prune = command("prune", commands.prune, "free the store's space that no round uses")
    prune.add_argument(
        "results",
        type=Path,
        nargs="?",
        default=Path("results"),
        metavar="DIR",
        help="default: results",
    )
    prune.add_argument("--dry-run", action="store_true", help="only say how much")

    check = command(
        "check", commands.check, "check one recording: exit 0 complete, 1 not, 2 misuse"
    )
    check.add_argument("audio", type=Path, metavar="AUDIO")
    text = check.add_mutually_exclusive_group(required=True)
    text.add_argument("--text", help="what it should say")
    text.add_argument("--text-file", type=Path, metavar="F", help="UTF-8, or - for standard input")
    check.add_argument("--language", metavar="L", help="en or zh (default: by the text's script)")
    check.add_argument("--asr", action="append", metavar="NAME", help="once for each ASR to use")
    check.add_argument("--json", action="store_true", help="print every finding and transcript")

    compare = command(
        "compare", commands.compare, "compare two rounds on the texts that they share"
    )
    compare.add_argument("baseline", type=Path, metavar="OLD")
    compare.add_argument("candidate", type=Path, metavar="NEW")
    compare.add_argument(
        "--pair",
        type=_pair,
        action="append",
        metavar="OLD=NEW",
        help="each a system or system/route",
    )
    compare.add_argument("--csv", type=Path, metavar="FILE", help="also write every row there")

    listen = command("listen", commands.listen, "write a blind listening test, or read its ratings")
    listen.add_argument("folder", type=Path, metavar="DIR", help="a round; with --ratings, a test")
    job = listen.add_mutually_exclusive_group()
    job.add_argument("--test", choices=SCALES, default="mos", help="default: mos")
    job.add_argument("--ratings", type=Path, nargs="+", metavar="CSV", help="raters' files")
    listen.add_argument("--out", type=Path, metavar="DIR", help="default: beside the round")
    listen.add_argument(
        "--systems",
        nargs="+",
        default=(),
        metavar="NAME",
        help="each a system or system/route; the first is the baseline (default: all)",
    )
    listen.add_argument("--language", choices=["en", "zh"], help="play only its texts")
    listen.add_argument("--reference", metavar="NAME", help="for mushra and similarity")
    listen.add_argument(
        "--texts", type=_count, default=20, metavar="N", help="at most (default: 20)"
    )

    segment = command("segment", commands.segment, "cut a text into pieces, printed as a JSON list")
    segment.add_argument(
        "file", type=Path, metavar="FILE", help="a UTF-8 text, or - for standard input"
    )
    segment.add_argument("--language", required=True, metavar="L", help="en or zh")
    segment.add_argument(
        "--rule", choices=LIMITS, default="punctuation", help="default: punctuation"
    )

    score = command(
        "score", commands.score, "count the edits in pairs of texts, one {n, s, d, i} a line"
    )
    score.add_argument(
        "pairs",
        type=Path,
        metavar="PAIRS.jsonl",
        help="{reference, hypothesis, language} a line, or -",
    )
    score.add_argument("--rules", choices=RULES, required=True)

    train = command("train", commands.train, "train a model; the same command resumes")
    train.add_argument(
        "recipe", metavar="RECIPE", help="a recipe's YAML file, or a shipped recipe such as talker"
    )
    train.add_argument(
        "--out",
        type=Path,
        default=Path("results/training"),
        metavar="DIR",
        help="default: results/training",
    )

    env = command(
        "env", commands.env, "make an adapter's own environment, and print its interpreter"
    )
    env.add_argument("name", choices=sorted(path.stem for path in ENVIRONMENTS.glob("*.yaml")))
    return top


def main() -> None:
    print_in_utf8()
    given = parser().parse_args()
    with rare_collections(), exit_on_input_error():
        sys.exit(given.action(given))
