"""Summary tables laid out for reading."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import Any

from readback.report.wording import shortened
from readback.store.summary_files import Summary

_ARM = ("language", "system", "route")
_MISSING = "–"
_SHARES = ("_error", "_rate")  # the endings of quantities that are shown as percentages


@dataclass(frozen=True)
class Grid:
    header: list[str]
    rows: list[list[str]]
    labels: int  # the leading columns, which hold words and not figures


Column = Callable[[dict[str, Any]], object]


def grid(rows: Iterable[dict[str, Any]], labels: Sequence[str], figures: dict[str, Column]) -> Grid:
    header = ["ASR" if label == "asr" else label.replace("_", " ") for label in labels]
    cells = [
        [*(row[label] for label in labels), *(figure(row) for figure in figures.values())]
        for row in rows
    ]
    return Grid(
        [*header, *figures],
        [[_MISSING if c is None else str(c) for c in row] for row in cells],
        len(labels),
    )


def percent(rate: float | None) -> str:
    return _MISSING if rate is None else f"{rate:.1%}"


def edits(row: dict[str, Any]) -> str:
    return f"{row['s']}/{row['d']}/{row['i']}"


def headline(summary: Callable[[str], Summary]) -> Grid:
    """The answer in brief: one row for each language, system and route."""
    seconds = {_arm(row): _seconds("generate_seconds", 1)(row) for row in summary("costs")}
    return grid(
        summary("outcomes"),
        _ARM,
        {
            "complete": _out_of("complete", "outputs"),
            **_plain("capped", "abnormal", "disputed"),
            **_side_by_side(summary("errors"), _ARM, "asr", lambda row: percent(row["rate"])),
            "seconds": lambda row: seconds[_arm(row)],
        },
    )


def answers(summary: Callable[[str], Summary]) -> Summary:
    """For each arm, its outcomes and cost, its share of complete texts and its error rates."""
    costs = {_arm(row): row for row in summary("costs")}
    texts = {_arm(row): row for row in summary("shares") if row["outcome"] == "complete"}
    return [
        row
        | {
            "cost": costs[_arm(row)],
            "texts": texts[_arm(row)],
            "rates": {
                each["asr"]: percent(each["rate"])
                for each in summary("errors")
                if _arm(each) == _arm(row)
            },
        }
        for row in summary("outcomes")
    ]


def outcomes_grid(outcomes: Summary) -> Grid:
    figures: dict[str, Column] = {
        **_plain("outputs", "complete", "capped", "abnormal", "disputed"),
        "all EOS": itemgetter("all_eos"),
        **_plain("unknown_stop", "faults"),
        "faults per hour": _seconds("faults_per_hour", 1),
    }
    return grid(outcomes, _ARM, figures)


def errors_grid(errors: Summary, **more: Column) -> Grid:
    figures: dict[str, Column] = {
        "S/D/I": edits,
        "errors": _out_of("errors", "n"),
        "rate": lambda row: percent(row["rate"]),
        "95% interval": lambda row: _bounds(row, "{:.1%}".format),
    }
    return grid(errors, (*_ARM, "asr"), figures | more)


def control_grid(control: Summary) -> Grid:
    return errors_grid(control, complete=_out_of("complete", "outputs"))


def sensitivity_grid(sensitivity: Summary) -> Grid:
    labels = (*_ARM, "asr")
    columns = _side_by_side(
        sensitivity, labels, "rules", lambda row: f"{percent(row['rate'])} of {row['n']}"
    )
    return grid(_one_of_each(sensitivity, labels), labels, columns)


def paired_grids(paired: Summary) -> dict[str, Grid]:
    """One for each comparison, under the first scoring rules."""
    first_rules = next((row["rules"] for row in paired if row["rules"]), None)

    def title(row: dict[str, Any]) -> str:
        return "{system} {route} against {baseline_system} {baseline} ({language})".format_map(row)

    def written(name: str, *, signed: bool = False) -> Column:
        return lambda row: None if row[name] is None else _amount(row, row[name], signed=signed)

    figures: dict[str, Column] = {
        "value": written("value"),
        "baseline": written("baseline_value"),
        "difference": written("difference", signed=True),
        "95% interval": lambda row: _bounds(row, partial(_amount, row, signed=True)),
        "better/worse/tie": "{better}/{worse}/{tie}".format_map,
        "verdict": itemgetter("verdict"),
        "driven by": lambda row: row["driver"] and shortened(row["driver"], 24),
        "without it": written("without_driver", signed=True),
    }
    rows = (row | {"what": _quantity(row)} for row in paired if row["rules"] in (None, first_rules))
    return {name: grid(each, ["what"], figures) for name, each in groupby(rows, title)}


def ratings_grid(results: Summary) -> Grid:
    def interval(name: str, form: str) -> Column:
        def cell(row: dict[str, Any]) -> str | None:
            bounds = _bounds({end: row[f"{name}_{end}"] for end in ("low", "high")}, form.format)
            return (
                None if row[name] is None else f"{form.format(row[name])} ({bounds or 'no bounds'})"
            )

        return cell

    figures = {
        **_plain("texts", "raters"),
        "mean": interval("mean", "{:.2f}"),
        **_plain("baseline"),
        "difference": interval("difference", "{:+.2f}"),
        "better/worse/tie": lambda row: (
            row["baseline"] and "{better}/{worse}/{tie}".format_map(row)
        ),
    }
    return grid(results, ("language", "condition"), figures)


def _quantity(row: dict[str, Any]) -> str:
    name = row["quantity"].replace("generate_seconds", "seconds an output").replace("_", " ")
    return f"{name}, {by}" if (by := row["asr"] or row["measure"]) else name


def _amount(row: dict[str, Any], value: float, *, signed: bool) -> str:
    """A difference between shares is in points."""
    if row["quantity"] == "complete" or row["quantity"].endswith(_SHARES):
        return f"{100 * value:+.1f}" if signed else percent(value)
    return format(value, f"{'+' * signed}.{2 if row['quantity'] == 'generate_seconds' else 3}f")


def _bounds(row: dict[str, Any], write: Callable[[float], str]) -> str | None:
    return None if row["low"] is None else f"{write(row['low'])} to {write(row['high'])}"


def regression_grid(regression: Summary) -> Grid:
    labels = ("text_id", "system", "route", "seed", "stop", "outcome")
    columns = _side_by_side(regression, labels, "asr", edits)
    return grid(
        _one_of_each(regression, labels), labels, {"audio s": _seconds("audio_seconds"), **columns}
    )


def without_eos_grid(requests: Summary) -> Grid:
    rows = (
        row | {"stop": row["reason"] or row["stop"], "text": shortened(row["text"], 40)}
        for row in requests
    )
    labels = ("text_id", "system", "route", "seed", "piece", "text", "stop")
    return grid(
        rows,
        labels,
        {
            "steps": _out_of("steps", "cap"),
            "audio s": _seconds("audio_seconds"),
            "used": lambda row: "yes" if row["used"] else "no",
        },
    )


def blocks_grid(blocks: Summary) -> Grid:
    figures: dict[str, Column] = {
        **_plain("size", "threshold", "solves"),
        "cuts": lambda row: {None: None, False: "not exercised", True: row["cuts"]}[
            row["exercised"]
        ],
        "frames kept": itemgetter("kept"),
        "discarded": itemgetter("discarded"),
        "lowest confidence": lambda row: f"{row['lowest_confidence']:.3f}",
    }
    return grid(blocks, (*_ARM, "strategy"), figures)


def unexercised(blocks: Summary) -> list[str]:
    return [
        "Not exercised: {route} never cut a block of {system} ({language}), so it equals fixed "
        "blocks. The lowest confidence was {lowest_confidence:.3f}.".format_map(row)
        for row in blocks
        if row["exercised"] is False
    ]


def measure_grids(means: Summary) -> dict[str, Grid]:
    """One for each measure, from the `measures` summary or from `groups`."""
    labels = (*_ARM, "group") if means and "group" in means[0] else _ARM

    def cell(row: dict[str, Any]) -> str | None:
        if row["value"] is None:
            return None
        value = (
            percent(row["value"]) if row["quantity"].endswith(_SHARES) else f"{row['value']:.3f}"
        )
        return value if row["measured"] == row["outputs"] else f"{value} ({row['measured']})"

    grids = {}
    for name in dict.fromkeys(row["measure"] for row in means):
        rows = [row for row in means if row["measure"] == name]
        columns = _side_by_side(rows, labels, "quantity", cell)
        headed = {quantity.replace("_", " "): column for quantity, column in columns.items()}
        grids[name] = grid(_one_of_each(rows, labels), labels, headed)
    return grids


def cost_grids(costs: Summary) -> dict[str, Grid]:
    """One for each hardware and timing mode, whose seconds do not compare."""
    figures = {
        **_plain("requests", "reused"),
        "steps / allowed": _out_of("steps", "allowed_steps"),
        **(_plain("discarded") if costs and "discarded" in costs[0] else {}),
        "generation s": _seconds("generate_seconds"),
        "audio s": _seconds("audio_seconds"),
        "s per finished hour": _seconds("seconds_per_finished_hour", 0),
        "first piece s": _seconds("first_piece_seconds"),
        "peak MB": lambda row: row["peak_memory_mb"],
    }

    def measured_on(row: dict[str, Any]) -> str:
        return f"{row['hardware']}; {row['timing']} timing"

    return {
        name: grid(rows, _ARM, figures)
        for name, rows in groupby(sorted(costs, key=measured_on), measured_on)
    }


def _arm(row: dict[str, Any], labels: Sequence[str] = _ARM) -> tuple[Any, ...]:
    return tuple(row[label] for label in labels)


def _one_of_each(rows: Summary, labels: Sequence[str]) -> Summary:
    return list({_arm(row, labels): row for row in rows}.values())


def _side_by_side(
    rows: Summary, labels: Sequence[str], across: str, cell: Column
) -> dict[str, Column]:
    cells = {(_arm(row, labels), row[across]): cell(row) for row in rows}

    def column(name: str) -> Column:
        return lambda row: cells.get((_arm(row, labels), name))

    return {name: column(name) for _, name in cells}


def _plain(*names: str) -> dict[str, Column]:
    return {name.replace("_", " "): itemgetter(name) for name in names}


def _out_of(part: str, whole: str) -> Column:
    return lambda row: None if row[part] is None else f"{row[part]}/{row[whole] or _MISSING}"


def _seconds(name: str, places: int = 2) -> Column:
    return lambda row: None if row[name] is None else f"{row[name]:.{places}f}"
