"""The report stage: one page that opens offline."""

from readback.plan.identity import Identity
from readback.plan.plan import Plan
from readback.report import grids, plots, templates, wording
from readback.report.outputs import listing
from readback.store.folder import RoundFolder
from readback.store.summary_files import Summary
from readback.store.tables import Tables, read_table


def render(plan: Plan, folder: RoundFolder, *, notebook: bool = True) -> str:
    tables = Tables.read(folder)
    summaries = {name: read_table(folder.table(name)) for name in plan.summaries()}
    rows = {name: table.to_pylist() for name, table in summaries.items()}

    def summary(name: str) -> Summary:
        return rows.get(name, [])

    figures = plots.of_round({name: table.to_pandas() for name, table in summaries.items()})
    regression = [row for row in summary("regression") if row["rules"] == plan.round.rules[0]]
    return templates.render(
        "report/report.html",
        plan=plan,
        round=plan.round,
        notebook=notebook and plan.round.notebook,
        missed=wording.missed_limits(summary("limits")),
        cautions=[
            *wording.too_few_texts(summary("shares")),
            *wording.one_family(plan.round.asrs),
            *grids.unexercised(summary("blocks")),
        ],
        answers=grids.answers(summary),
        plots={name: plots.as_data_url(figure) for name, figure in figures.items()},
        listing=listing(plan, tables, folder),
        blocks=grids.blocks_grid(summary("blocks")),
        outcomes=grids.outcomes_grid(summary("outcomes")),
        errors=grids.errors_grid(summary("errors")),
        control=grids.control_grid(summary("control")),
        paired=grids.paired_grids(summary("paired")),
        sensitivity=grids.sensitivity_grid(summary("sensitivity")),
        regression=grids.regression_grid(regression),
        without_eos=grids.without_eos_grid(summary("without_eos")),
        measures=grids.measure_grids(summary("measures")),
        groups=grids.measure_grids(summary("groups")),
        costs=grids.cost_grids(summary("costs")),
        reproduction=summary("reproduction"),
        models=_models(plan, tables),
        analyses=[
            folder.name_of(path) for path in sorted(folder.analysis.rglob("*")) if path.is_file()
        ],
    )


def _models(plan: Plan, tables: Tables) -> list[tuple[str, Identity, str]]:
    """Each one's name, identity and library versions."""
    systems = {row.system: row.libraries for row in tables.requests}
    asrs = {row.asr: row.libraries for row in tables.transcripts}
    measures = {row.measure: row.libraries for row in tables.measurements}
    return [
        *((name, plan.system_identities[name], libraries) for name, libraries in systems.items()),
        *((name, plan.asr_identities[name], libraries) for name, libraries in asrs.items()),
        *((name, plan.measure_identities[name], libraries) for name, libraries in measures.items()),
    ]
