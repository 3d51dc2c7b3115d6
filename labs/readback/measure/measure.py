"""The measure stage: one shard of the outputs that a measure is to read."""

from contextlib import closing
from pathlib import Path

from readback.files import digest
from readback.measure.meter import Meter
from readback.measure.references import references_of
from readback.plan.identity import confirm
from readback.plan.plan import Plan
from readback.shard import WHOLE, Shard
from readback.store.content import Store
from readback.store.folder import RoundFolder
from readback.store.records import Joined, Measurement, Reading, wav_path


def measure(
    plan: Plan,
    name: str,
    outputs: list[Joined],
    folder: RoundFolder,
    store: Store,
    threads: int,
    shard: Shard = WHOLE,
) -> tuple[list[Measurement], str]:
    """The measurements, and a line on how many outputs took no new work."""
    settings, identity = plan.measures()[name], plan.measure_identities[name]
    meter = Meter(settings, identity.weights, threads)
    common = digest([identity.key(), meter.runtime])
    clips = {sha256: Path(file) for file, sha256 in plan.references.items()}
    references = references_of(plan, settings, outputs)
    wanted = [
        (digest([common, each.sha256, references[each.key]]), each)
        for each in outputs
        if each.key in references
    ]
    ours = shard.take({key: output.samples for key, output in wanted})
    wanted = [(key, output) for key, output in wanted if key in ours]

    def read(output: Joined) -> Reading:
        sha256 = references[output.key]
        reference = clips.get(sha256, folder.root / wav_path(sha256)) if sha256 else None
        return meter.read(folder.root / output.wav, reference)

    with closing(meter):
        readings, new = store.recall_or_make(
            dict(wanted),
            Reading,
            read,
            before_new=lambda: confirm(settings, identity),
            label=shard.label("measure", name),
        )
    measurements = [
        Measurement(
            **output.key._asdict(),
            **meter.runtime._asdict(),
            measure=name,
            quantity=quantity,
            value=readings[key].values.get(quantity),
            reason=readings[key].reason,
            reference_sha256=references[output.key],
        )
        for key, output in wanted
        for quantity in settings.quantities
    ]
    return measurements, f"{len(wanted)} outputs, {len(wanted) - new} reused"
