"""The audit: every check in turn, with no GPU, weights or network."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from readback.audit.files import check_code, check_earlier, check_files, check_layout
from readback.audit.measures import check_measurements
from readback.audit.recompute import check_results
from readback.audit.relisten import relisten
from readback.audit.rows import check_planned_rows, check_requests
from readback.audit.waveforms import check_waveforms
from readback.errors import InputError
from readback.plan.plan import Plan
from readback.score.outcomes import OUTCOME_RULES
from readback.score.rules import RULES
from readback.store.folder import RoundFolder
from readback.store.manifest import Manifest, NewerFormatError, hash_files, round_digest
from readback.store.tables import Tables


@dataclass(frozen=True)
class Verdict:
    folder: Path
    digest: str | None
    findings: list[str]  # each names a file or a row; none means sound
    relistened: int = 0

    def __str__(self) -> str:
        if self.findings:
            count = f"{len(self.findings)} finding{'s' * (len(self.findings) > 1)}"
            return "\n".join(
                [
                    *self.findings,
                    f"{self.folder}: NOT SOUND, {count}",
                    f"Digest: {self.digest or 'none'}",
                ]
            )
        heard = f" ({self.relistened} outputs were heard again)" if self.relistened else ""
        folder = RoundFolder(self.folder)
        measured = ", measurements" if folder.table("measurements").exists() else ""
        own = (
            ", notebook.ipynb" * folder.notebook.exists() + ", analysis/" * folder.analysis.exists()
        )
        return (
            f"{self.folder}: sound\nDigest: {self.digest}\n"
            f"Checked by hash only: transcripts{heard}{measured}, timings, report.html{own}"
        )


def audit(root: Path, *, expect: str | None = None, relisten_to: int = 0) -> Verdict:
    """Raises InputError only if `root` is not a round that this release can audit."""
    folder = RoundFolder(root)
    if not any(path.exists() for path in (folder.manifest, folder.plan)):
        raise InputError(f"{root}: not a round's folder, for it has no manifest.json")
    if folder.manifest.is_symlink() or not folder.manifest.is_file():
        return Verdict(root, None, ["manifest.json: missing"])

    digest, findings = round_digest(folder), []
    if expect and expect.lower() != digest:
        findings.append(f"manifest.json: the digest is not the expected {expect}")
    try:
        for finding in _findings(folder):
            findings.append(finding)
    except NewerFormatError:
        raise
    except InputError as unreadable:
        findings.append(str(unreadable).removeprefix(f"{root}/"))
    if findings or not relisten_to:
        return Verdict(root, digest, list(dict.fromkeys(findings)))
    tables = Tables.read(folder)
    findings += relisten(Plan.load(folder.plan), tables, folder, relisten_to)
    return Verdict(root, digest, findings, min(relisten_to, len(tables.outputs)))


def _findings(folder: RoundFolder) -> Iterator[str]:
    manifest, contents = Manifest.read(folder), folder.contents()
    if odd := [name for name, path in contents.items() if path.is_symlink() or not path.is_file()]:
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
