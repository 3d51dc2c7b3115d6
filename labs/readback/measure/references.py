"""Which outputs a measure reads, and what it compares each with."""

from collections.abc import Sequence

from readback.config.measures import MeasureSettings
from readback.plan.frozen import FrozenRound
from readback.store.records import Joined, OutputKey


def references_of(
    frozen: FrozenRound, measure: MeasureSettings, outputs: Sequence[Joined]
) -> dict[OutputKey, str | None]:
    """Each reference's hash. An output is left out if it lacks a reference, or is one."""
    outputs = [each for each in outputs if each.role != "control"]
    if measure.against:
        entrant = frozen.round.entrant(measure.against)
        first = (measure.against, entrant.routes[0].name, entrant.seeds[0])
        by_text = {each.text_id: each.sha256 for each in outputs if each.key[1:] == first}
        outputs = [each for each in outputs if each.key[1:] != first]
    elif measure.takes_references:
        by_text = {
            text.id: frozen.references.get(str(text.reference_audio), "")
            for text in frozen.texts
            if text.reference_audio
        }
    else:
        return {each.key: None for each in outputs}
    return {each.key: by_text[each.text_id] for each in outputs if each.text_id in by_text}
