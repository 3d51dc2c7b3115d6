"""The audit: every check in turn, with no GPU, weights or network."""

import os
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from readback.audit.files import check_code, check_earlier, check_files, check_layout
from readback.audit.measures import check_measurements
from readback.audit.recompute import check_results
from readback.audit.relisten import relisten
from readback.audit.rows import check_planned_rows, check_requests
from readback.audit.verdict import Verdict
from readback.audit.waveforms import check_waveforms
from readback.errors import InputError
from readback.judge.outcomes import OUTCOME_RULES
from readback.plan.plan import Plan
from readback.score.rules import RULES
from readback.store.bundle import DamagedBundleError, Received, opened
from readback.store.folder import RoundFolder
from readback.store.manifest import Manifest, NewerFormatError, hash_files, round_digest
from readback.store.tables import Tables


def audit(
    path: Path, *, expect: str | None = None, relisten_to: int = 0, trusted: Collection[str] = ()
) -> Verdict:
    """Raises InputError only if `path` is not a round or a bundle that this release can audit."""
    try:
        with opened(path) as received:
            verdict = audit_received(received, path, expect)
            if verdict.findings or not relisten_to:
                return verdict
            tables, plan = Tables.read(received.folder), Plan.load(received.folder.plan)
            return replace(
                verdict,
                findings=list(relisten(plan, tables, received.folder, relisten_to, trusted)),
                relistened=min(relisten_to, len(tables.outputs)),
            )
    except DamagedBundleError as error:
        return Verdict(path, None, [str(error)])


def audit_received(received: Received, name: Path, expect: str | None = None) -> Verdict:
    folder, findings = received.folder, list(received.faults)
    if not any(map(os.path.lexists, (folder.manifest, folder.plan))):
        raise InputError(f"{name}: not a round's folder, for it has no manifest.json")
    if folder.manifest.is_symlink() or not folder.manifest.is_file():
        return Verdict(name, None, ["manifest.json: missing"])

    digest = round_digest(folder)
    if expect and expect.lower() != digest:
        findings.append(f"manifest.json: the digest is not the expected {expect}")
    try:
        for finding in _findings(folder):
            findings.append(finding)
    except NewerFormatError as error:
        raise NewerFormatError(f"{name}: {str(error).removeprefix(f'{folder.root}/')}") from error
    except InputError as unreadable:
        findings.append(str(unreadable).removeprefix(f"{folder.root}/"))
    optional = {
        "measurements": folder.table("measurements"),
        "report.html": folder.report,
        "notebook.ipynb": folder.notebook,
        "analysis/": folder.analysis,
    }
    hashed = [each for each, path in optional.items() if os.path.lexists(path)]
    return Verdict(name, digest, list(dict.fromkeys(findings)), hashed)


def _findings(folder: RoundFolder) -> Iterator[str]:
    manifest, contents = Manifest.read(folder), folder.contents()
    if odd := folder.irregular():
        yield from (
            f"{name}: a link or a device, where a round holds only plain files" for name in odd
        )
        return
    hashes = hash_files(contents)
    yield from check_files(manifest.files, hashes)
    if not folder.plan.exists():
        yield "plan.json: missing"
        return

    plan = Plan.load(folder.plan)
    yield from _check_versions(manifest, plan)
    yield from check_code(plan, hashes)
    yield from check_earlier(plan, folder, hashes)
    tables = Tables.read(folder)
    if broken := list(check_planned_rows(plan, tables)):
        yield from broken
        return  # the checks below join these rows
    yield from check_layout(plan, tables, folder, hashes)
    yield from check_requests(plan, tables)
    yield from check_measurements(plan, tables)
    yield from check_waveforms(plan, tables, folder, hashes)
    yield from check_results(plan, tables, folder)


def _check_versions(manifest: Manifest, plan: Plan) -> Iterator[str]:
    if (manifest.id, set(manifest.scoring_rules)) != (plan.round.id, set(plan.round.rules)):
        yield "manifest.json: its id or scoring rules are not the plan's"
    newer = [
        name
        for name in plan.round.rules
        if manifest.scoring_rules.get(name, 0) > RULES[name].version
    ]
    if newer or manifest.outcome_rules > OUTCOME_RULES:
        raise NewerFormatError(
            f"this round's {', '.join(newer) or 'outcome'} rules need a newer Readback"
        )
