"""Which requests are made together. It follows from the plan, and not from shards or store."""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from readback.adapter import Prompt
from readback.files import digest
from readback.plan.frozen import PlannedOutput
from readback.speak.calls import Call


class Wanted(NamedTuple):
    output: PlannedOutput
    call: Call
    prompt: Prompt
    key: str  # of everything but its batch that could change its result


Batch = dict[str, list[Wanted]]  # by key, so equal requests are made once


def batches(wanted: Iterable[Wanted], size: int | None) -> dict[str, Batch]:
    """By name. Each holds requests of like length for one row of the cost table; or just one."""
    groups: dict[object, Batch] = defaultdict(lambda: defaultdict(list))
    for each in wanted:
        alike = (each.output.route.name, each.output.role, each.prompt.language, each.call.cause)
        groups[alike if size else each.key][each.key].append(each)
    named: dict[str, Batch] = defaultdict(lambda: defaultdict(list))
    for group in groups.values():
        keys = sorted(group, key=lambda key: (len(group[key][0].prompt.text), key))
        count = math.ceil(len(keys) / (size or 1))
        for number in range(count):
            members = keys[number * len(keys) // count : (number + 1) * len(keys) // count]
            batch = named[digest(members)]
            for key in members:
                batch[key] += group[key]
    return named


def halves(batch: Batch) -> tuple[Batch, Batch]:
    members = list(batch.items())
    return dict(members[: len(members) // 2]), dict(members[len(members) // 2 :])


def characters(batch: Batch) -> int:
    return sum(len(alike[0].prompt.text) for alike in batch.values())
