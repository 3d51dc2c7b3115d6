"""Two sealed rounds, paired on the texts that both have, word for word."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from readback.errors import InputError
from readback.judge.frames import Frames
from readback.judge.paired import Arm, Results, compared, results_by_text, table
from readback.plan.identity import Identity
from readback.plan.plan import Plan
from readback.store.sealed import Sealed


class Comparison(NamedTuple):
    table: pd.DataFrame  # with the columns of a round's `paired`
    left_out: list[str]  # what could not be compared, and why


def compare(
    baseline: Path | str, candidate: Path | str, pairs: list[tuple[str, str]] | None = None
) -> Comparison:
    """A pair names a `system` or `system/route` of each. Without any, equal names are paired."""
    (old_plan, old), (new_plan, new) = _read(Path(baseline)), _read(Path(candidate))
    theirs, ours = _judges(old_plan), _judges(new_plan)
    unlike = sorted(name for name in ours | theirs if ours.get(name) != theirs.get(name))
    left_out = [f"{name}: not the same model and settings in both rounds" for name in unlike]
    is_judged_alike = old_plan.round.thresholds == new_plan.round.thresholds and not any(
        name in unlike for name in (*old_plan.asrs(), *new_plan.asrs())
    )
    if not is_judged_alike:
        left_out.append("outcomes: the rounds have other ASRs or thresholds")

    def comparable(results: Results) -> Results:
        return {
            quantity: texts
            for quantity, texts in results.items()
            if (quantity.asr or quantity.measure) not in unlike
            and (is_judged_alike or quantity.quantity != "complete")
        }

    matched = list(_named(pairs, old, new) if pairs else _alike(old, new))
    rows = table((arm, other, compared(comparable(new[arm]), old[other])) for other, arm in matched)
    if rows.empty:
        raise InputError("the rounds have no text in common that both judged in the same way")
    if (rows["quantity"] == "generate_seconds").sum() < len(matched):
        left_out.append("seconds, where they were not measured on the same hardware in both")
    lone = [arm for arm in new if all(arm != each for _, each in matched)] * (not pairs)
    left_out += [f"{arm.system}/{arm.route} ({arm.language}): only in {candidate}" for arm in lone]
    return Comparison(rows, left_out)


def _read(root: Path) -> tuple[Plan, dict[Arm, Results]]:
    sealed = Sealed(root)
    plan = Plan.load(sealed.intact(sealed.folder.plan))
    return plan, results_by_text(Frames.of(plan, sealed.tables()).with_role("main"))


def _judges(plan: Plan) -> dict[str, object]:
    identities: dict[str, Identity] = plan.asr_identities | plan.measure_identities
    against = {name: measure.against for name, measure in plan.measures().items()}
    return {
        name: (identity.weights, identity.settings | {"device": None}, against.get(name))
        for name, identity in identities.items()
    }


def _alike(old: dict[Arm, Results], new: dict[Arm, Results]) -> Iterator[tuple[Arm, Arm]]:
    """By system and route; else by route, if each round has one system; else its one arm each."""
    for fields in (("system", "route"), ("route",), ()):

        def by_name(
            arms: dict[Arm, Results], fields: tuple[str, ...] = fields
        ) -> dict[object, Arm]:
            return {(arm.language, *(getattr(arm, each) for each in fields)): arm for arm in arms}

        theirs, ours = by_name(old), by_name(new)
        if (len(theirs), len(ours)) == (len(old), len(new)) and theirs.keys() & ours.keys():
            return ((theirs[name], arm) for name, arm in ours.items() if name in theirs)
    raise InputError(
        "the rounds have no system and route in common; pair them as `--pair OLD=NEW`, "
        f"from {_listed(old)} and {_listed(new)}"
    )


def _named(
    pairs: list[tuple[str, str]], old: dict[Arm, Results], new: dict[Arm, Results]
) -> Iterator[tuple[Arm, Arm]]:
    for names in pairs:
        sides = []
        for name, arms in zip(names, (old, new), strict=True):
            sides.append({arm: results for arm, results in arms.items() if arm.is_named(name)})
            if not sides[-1]:
                raise InputError(f"{name!r} is not in its round; choose from {_listed(arms)}")
        yield from _alike(*sides)


def _listed(arms: dict[Arm, Results]) -> str:
    return ", ".join(dict.fromkeys(f"{arm.system}/{arm.route}" for arm in arms))
