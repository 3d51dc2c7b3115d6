"""Tables for a terminal, and the summary that ends a run."""

from functools import partial

from tabulate import tabulate

from readback.plan.plan import Plan
from readback.report.grids import (
    Grid,
    blocks_grid,
    control_grid,
    headline,
    measure_grids,
    regression_grid,
    unexercised,
)
from readback.report.wording import missed_limits, too_few_texts
from readback.store.folder import RoundFolder
from readback.store.summary_files import read_summary


def summary(folder: RoundFolder) -> str:
    plan = Plan.load(folder.plan)
    rules = plan.round.rules[0]
    answer = headline(partial(read_summary, folder))
    regression = regression_grid(
        [row for row in read_summary(folder, "regression") if row["rules"] == rules]
    )
    blocks = read_summary(folder, "blocks") if plan.strategies else []
    means = read_summary(folder, "measures") if plan.measures() else []
    grids = {
        f"{plan.round.id}: error rates under `{rules}`, and seconds of generation": answer,
        "People, heard by the same ASRs": control_grid(
            read_summary(folder, "control") if plan.control else []
        ),
        "Blocks": blocks_grid(blocks),
        **{f"Means of {name}": each for name, each in measure_grids(means).items()},
        "Regression texts, as S/D/I": regression,
    }
    parts = [laid_out(grids), *too_few_texts(read_summary(folder, "shares")), *unexercised(blocks)]
    if abnormal := [row for row in read_summary(folder, "without_eos") if row["reason"]]:
        first = "{system} on {text_id}: {reason}".format_map(abnormal[0])
        parts.append(f"Abnormal requests: {len(abnormal)}. The first is {first}")
    if plan.earlier:
        equal = [row["equal"] for row in read_summary(folder, "reproduction")]
        parts.append(
            f"{sum(equal)} of {len(equal)} outputs equal those of round {plan.earlier.digest[:12]}."
        )
    if plan.round.limits.stated() and not missed(folder):
        parts.append("Every limit is met.")
    return "\n\n".join(parts)


def missed(folder: RoundFolder) -> list[str]:
    return missed_limits(read_summary(folder, "limits") if folder.table("limits").exists() else [])


def laid_out(grids: dict[str, Grid]) -> str:
    return "\n\n".join(
        f"{caption}\n\n{_table(each)}" for caption, each in grids.items() if each.rows
    )


def _table(grid: Grid) -> str:
    alignment = ["left" if index < grid.labels else "right" for index in range(len(grid.header))]
    return tabulate(grid.rows, grid.header, colalign=alignment, disable_numparse=True)
