"""What each command does. Each imports its own code, so that `--help` is instant."""

import argparse
import json
import shlex
import sys

from readback.errors import InputError


def run(given: argparse.Namespace) -> int:
    from readback.config.document import locate
    from readback.workflow.launch import profile_options, run_round

    options = profile_options(given.profile) if given.profile else []
    return run_round(locate(given.round, "rounds"), given.out, given.cores, options)


def audit(given: argparse.Namespace) -> int:
    from readback.audit.audit import audit

    verdict = audit(
        given.folder, expect=given.expect, relisten_to=given.relisten, trusted=given.trust
    )
    print(verdict)
    return 1 if verdict.findings else 0


def bundle(given: argparse.Namespace) -> int:
    from readback.audit.audit import audit
    from readback.store.bundle import write_bundle
    from readback.store.sealed import Sealed, outside_rounds

    folder = Sealed(given.folder.resolve()).folder
    file = outside_rounds(given.out or folder.root.with_name(f"{folder.root.name}.zip"))
    if file.exists():
        raise InputError(f"{file} exists; remove it, or choose another `--out`")
    print(verdict := audit(given.folder))
    if verdict.findings:
        return 1
    write_bundle(folder, file)
    print(f"Bundle: {file}")
    return 0


def report(given: argparse.Namespace) -> int:
    from readback.audit.audit import audit_received
    from readback.report.anew import report_anew
    from readback.store.bundle import opened
    from readback.store.sealed import outside_rounds

    path = given.folder.resolve()
    out = outside_rounds(given.out or path.with_name(f"{path.name.removesuffix('.zip')}-report"))
    with opened(given.folder) as received:
        print(verdict := audit_received(received, given.folder))
        if verdict.findings:
            return 1
        print(f"Report: {report_anew(received.folder, out)}")
    return 0


def prune(given: argparse.Namespace) -> int:
    from readback.workflow.prune import prune

    freed, kept = (f"{size / 1e6:,.1f} MB" for size in prune(given.results, dry_run=given.dry_run))
    print(f"{'Would free' if given.dry_run else 'Freed'} {freed}; rounds use the other {kept}.")
    return 0


def check(given: argparse.Namespace) -> int:
    from readback.inputs import read_text
    from readback.recording import Checker
    from readback.report.wording import one_family

    text = read_text(given.text_file) if given.text_file else given.text
    with Checker(given.asr) as checker:
        checked = checker.check(given.audio, text, given.language)
    print(checked.model_dump_json() if given.json else checked)
    for caution in one_family({checked.language: checker.asrs_for(checked.language)}):
        print(caution, file=sys.stderr)
    return 0 if checked.is_complete else 1


def compare(given: argparse.Namespace) -> int:
    from readback.compare import compare
    from readback.files import write_atomically
    from readback.report.grids import paired_grids
    from readback.report.terminal import laid_out
    from readback.store.sealed import outside_rounds
    from readback.store.summary_files import to_arrow_table, to_csv

    rows, left_out = compare(given.baseline, given.candidate, given.pair)
    table = to_arrow_table(rows)
    if given.csv:
        write_atomically(outside_rounds(given.csv), to_csv(table))
    print(f"Values are from {given.candidate}, and baselines from {given.baseline}.\n")
    print(laid_out(paired_grids(table.to_pylist())))
    print("".join(f"\nLeft out: {each}" for each in left_out))
    return 0


def listen(given: argparse.Namespace) -> int:
    from readback.rating.key import KEY_FILE, RATERS_FOLDER

    if given.ratings:
        return _read_ratings(given)
    from readback.rating.write import write_test

    options = {name: vars(given)[name] for name in ("systems", "reference", "texts", "language")}
    folder = write_test(given.folder, given.test, given.out, **options)
    print(f"Give raters {folder / RATERS_FOLDER}, and keep {KEY_FILE} from them. Then:")
    print(f"readback listen {shlex.quote(str(folder))} --ratings ratings-*.csv")
    return 0


def _read_ratings(given: argparse.Namespace) -> int:
    from readback.files import write_atomically
    from readback.rating.key import RESULTS_FILE
    from readback.rating.results import results
    from readback.report.grids import ratings_grid
    from readback.report.terminal import laid_out
    from readback.store.summary_files import to_arrow_table, to_csv

    if given.out or given.systems or given.reference or given.language:
        raise InputError("--ratings takes no other option; they are for writing a test")
    rows, left_out = results(given.folder, given.ratings)
    table, file = to_arrow_table(rows), given.folder / RESULTS_FILE
    write_atomically(file, to_csv(table))
    print(laid_out({str(file): ratings_grid(table.to_pylist())}))
    if left_out:
        print(f"\nLeft out, for missing the hidden reference too often: {', '.join(left_out)}")
    return 0


def segment(given: argparse.Namespace) -> int:
    from readback.inputs import read_text
    from readback.texts.language import is_sayable, parse_language
    from readback.texts.segment import segment
    from readback.texts.text import within_limit

    try:
        language = parse_language(given.language)
    except ValueError as error:
        raise InputError(str(error)) from error
    text = within_limit(read_text(given.file), given.file)
    if not is_sayable(text):
        raise InputError(f"{given.file}: the text has nothing to say")
    print(json.dumps(segment(text, language, given.rule), ensure_ascii=False))
    return 0


def score(given: argparse.Namespace) -> int:
    from readback.score.edits import score
    from readback.score.pairs import read_pairs

    for pair in read_pairs(given.pairs):
        edits = score(pair.reference, pair.hypothesis, pair.language, given.rules)
        print(json.dumps(edits.counts()))
    return 0


def train(given: argparse.Namespace) -> int:
    from readback.config.document import Node, locate
    from readback.config.recipe import read_recipe

    recipe = read_recipe(Node.load(locate(given.recipe, "recipes")))
    from readback.train.train import train  # after the recipe, whose faults need not wait for torch

    print(f"Weights: {train(recipe, given.out)}")
    return 0


def env(given: argparse.Namespace) -> int:
    from readback.worker.environments import make

    print(make(given.name))
    return 0
