"""The folder against its manifest, and the code snapshot against the plan."""

from collections.abc import Iterator, Mapping

from readback.plan.plan import Plan
from readback.store.folder import RoundFolder
from readback.store.manifest import Manifest
from readback.store.tables import Tables


def check_files(listed: Mapping[str, str], found: Mapping[str, str]) -> Iterator[str]:
    for name in sorted(listed.keys() | found.keys()):
        if name not in found:
            yield f"{name}: missing"
        elif name not in listed:
            yield f"{name}: added, for the manifest does not list it"
        elif listed[name] != found[name]:
            yield f"{name}: changed, for its hash is not the manifest's"


def check_layout(
    plan: Plan, tables: Tables, folder: RoundFolder, hashes: Mapping[str, str]
) -> Iterator[str]:
    """The files that the plan and the rows call for, whatever the manifest says."""
    paths = [
        folder.plan,
        folder.report,
        *map(folder.table, ("requests", "outputs", "transcripts", "scores", "findings")),
    ]
    if plan.round.notebook:
        paths.append(folder.notebook)
    if plan.measures():
        paths.append(folder.table("measurements"))
    if plan.earlier:
        paths += [folder.earlier.manifest, folder.earlier.table("outputs")]
    paths += [
        folder.table(name, suffix) for name in plan.summaries() for suffix in (".parquet", ".csv")
    ]
    expected = {*map(folder.name_of, paths), *(f"code/{name}" for name in plan.code)}
    yield from (f"{name}: missing" for name in sorted(expected - hashes.keys()))
    expected |= {row.wav for row in (*tables.requests, *tables.outputs)}
    for name in sorted(hashes.keys() - expected):
        if not (plan.round.analysis and name.startswith("analysis/")):
            yield f"{name}: added, for it is no part of this round"


def check_code(plan: Plan, hashes: Mapping[str, str]) -> Iterator[str]:
    for name, planned in plan.code.items():
        if hashes.get(f"code/{name}", planned) != planned:
            yield f"code/{name}: not the code that the plan names"
    identities = (plan.system_identities, plan.asr_identities, plan.measure_identities)
    for model, identity in (pair for each in identities for pair in each.items()):
        for name in (name for name, ran in identity.code.items() if plan.code.get(name) != ran):
            yield f"code/{name}: not the code that ran {model}"


def check_earlier(plan: Plan, folder: RoundFolder, hashes: Mapping[str, str]) -> Iterator[str]:
    """The chain from the digest in the plan to the hashes that this round compares itself with."""
    earlier = folder.earlier
    if not plan.earlier:
        return
    if hashes.get(folder.name_of(earlier.manifest)) != plan.earlier.digest:
        yield f"{folder.name_of(earlier.manifest)}: not the manifest of round {plan.earlier.digest}"
        return
    outputs = earlier.table("outputs")
    if hashes.get(folder.name_of(outputs)) != Manifest.read(earlier).files.get(
        earlier.name_of(outputs)
    ):
        yield f"{folder.name_of(outputs)}: not the table that round {plan.earlier.digest} sealed"
