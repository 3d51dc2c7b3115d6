"""A round's plots, for its page and its notebook. Each takes one of its summary tables."""

import io
import warnings
from base64 import b64encode
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, MaxNLocator, PercentFormatter

from readback.report.wording import KIND_NAMES
from readback.score.edits import TENTHS

# Okabe and Ito's, which colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555", "#f0e442")
_WIDTH_INCHES, _ROW_INCHES, _FONT_SIZE = 4.9, 0.26, 8.5
_WIDEST_EVEN_SCALE = 0.3
_FAINT = "#d9dde3"


def of_round(tables: Mapping[str, pd.DataFrame]) -> dict[str, Figure]:
    """Every plot that has something to show, by the name of its table."""
    faults = tables["incidents"].query("standing == 'confirmed' and role == 'main'")
    paired = tables["paired"]
    wanted: dict[str, tuple[Callable[[pd.DataFrame], Figure], pd.DataFrame]] = {
        "shares": (complete, tables["shares"]),
        "errors": (partial(error_rates, control=tables.get("control")), tables["errors"]),
        "positions": (by_position, tables["positions"]),
        "incidents": (fault_kinds, faults),
        "paired": (differences, paired[paired["quantity"] == "error_rate"]),
    }
    return {name: plot(rows) for name, (plot, rows) in wanted.items() if len(rows)}


def complete(shares: pd.DataFrame) -> Figure:
    rows = shares[shares["outcome"] == "complete"]
    axes = _forest(rows.assign(value=rows["share"], asr=""), arm_names(rows))
    axes.set_xlim(-0.03, 1.03)
    return _finished(axes, "Share of texts that are complete")


def error_rates(errors: pd.DataFrame, control: pd.DataFrame | None = None) -> Figure:
    rows = errors if control is None else pd.concat([errors, control], ignore_index=True)
    axes = _forest(rows.assign(value=rows["rate"]), arm_names(rows))
    axes.set_xlim(left=-0.02 * axes.get_xlim()[1])
    return _finished(axes, "Error rate")


def differences(paired: pd.DataFrame) -> Figure:
    """Under the first scoring rules."""
    rows = paired[paired["quantity"] == "error_rate"]
    rows = rows[rows["rules"].isin(rows["rules"].head(1))]
    is_own = rows["baseline_system"] == rows["system"]
    baseline = rows["baseline"].where(is_own, rows["baseline_system"] + " " + rows["baseline"])
    names = arm_names(rows) + "\nminus " + baseline
    axes = _forest(rows.assign(value=rows["difference"]), names, row_inches=1.5 * _ROW_INCHES)
    axes.axvline(0, color="black", linewidth=0.8)
    is_wide = rows["difference"].abs().max() > _WIDEST_EVEN_SCALE
    if is_wide:  # or one route that fails outright would hide the differences among the rest
        axes.set_xscale("asinh", linear_width=0.01)
        axes.xaxis.set_major_locator(FixedLocator([-1, -0.1, -0.01, 0, 0.01, 0.1, 1]))
        axes.minorticks_off()
    axes.xaxis.set_major_formatter(lambda value, _: f"{100 * value:+g}" if value else "0")
    return _finished(axes, "Difference in points of error rate" + " (log-like)" * bool(is_wide))


def by_position(positions: pd.DataFrame) -> Figure:
    rows = positions.assign(arm=arm_names(positions))
    arms, asrs = rows["arm"].unique(), rows["asr"].unique()
    figure = _figure(len(arms) * _ROW_INCHES)
    panels = figure.subplots(1, len(asrs), sharey=True, squeeze=False)[0]
    for axes, asr in zip(panels, asrs, strict=True):
        rates = rows[rows["asr"] == asr].pivot(index="arm", columns="tenth", values="rate")
        drawn = axes.pcolormesh(
            np.arange(TENTHS + 1),
            np.arange(len(arms) + 1) - 0.5,
            rates.reindex(arms).to_numpy(float, na_value=np.nan),
            cmap="Oranges",
            vmin=0,
            vmax=np.clip(rows["rate"].fillna(0).max(), 0.01, 1),
        )
        axes.set_title(asr, size=_FONT_SIZE)
        axes.set_xticks([1.5, TENTHS - 1.5], ["start", "end"])
        _label_rows(axes, list(arms))
    bar = figure.colorbar(drawn, ax=panels, format=PercentFormatter(1), aspect=len(arms) * 2 + 6)
    bar.ax.tick_params(labelsize=_FONT_SIZE)
    figure.supxlabel("Error rate in each tenth of the text", size=_FONT_SIZE)
    return figure


def fault_kinds(incidents: pd.DataFrame) -> Figure:
    """By each incident's leading finding."""
    names = arm_names(incidents)
    counts = pd.crosstab(names, incidents["kind"]).reindex(names.unique())
    axes = _figure((len(counts) + len(counts.columns) / 3) * _ROW_INCHES).subplots()
    left = np.zeros(len(counts))
    for number, kind in enumerate(kind for kind in KIND_NAMES if kind in counts):
        style: dict[str, Any] = {
            "color": _colour(number),
            "hatch": "//" * (number >= len(_COLOURS)),
        }
        axes.barh(range(len(counts)), counts[kind], 0.6, left, label=KIND_NAMES[kind], **style)
        left += counts[kind].to_numpy()
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    _label_rows(axes, list(counts.index))
    return _finished(axes, "Faults")


def arm_names(rows: pd.DataFrame) -> "pd.Series[str]":
    names = rows["system"] + " " + rows["route"]
    return names + " (" + rows["language"] + ")" if rows["language"].nunique() > 1 else names


def as_data_url(figure: Figure) -> str:
    """Its text stays text, so that the browser finds a font for any script."""
    svg = io.BytesIO()
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": ""}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(svg, format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{b64encode(svg.getvalue()).decode()}"


def _forest(rows: pd.DataFrame, names: "pd.Series[str]", row_inches: float = _ROW_INCHES) -> Axes:
    """A dot and a 95% interval for each name and ASR."""
    places, labels = pd.factorize(names)
    asrs = list(rows.assign(place=places).groupby("asr", sort=False))
    axes = _figure(len(labels) * row_inches).subplots()
    for number, (asr, heard) in enumerate(asrs):
        y = heard["place"] + (number - (len(asrs) - 1) / 2) * 0.6 / len(asrs)
        low, value, high = (heard[each].astype(float) for each in ("low", "value", "high"))
        axes.hlines(y, low, high, color=_colour(number), linewidth=1.5)
        axes.plot(value, y, "o", color=_colour(number), markersize=4, label=asr)
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
    axes.xaxis.set_major_formatter(lambda value, _: f"{100 * value:g}%")
    axes.grid(axis="x", color=_FAINT, linewidth=0.6)
    _label_rows(axes, list(labels))
    return axes


def _figure(rows_inches: float) -> Figure:
    return Figure((_WIDTH_INCHES, rows_inches + 1), layout="constrained")


def _label_rows(axes: Axes, labels: list[str]) -> None:
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(max(len(labels), 1) - 0.5, -0.5)
    axes.tick_params(labelsize=_FONT_SIZE, length=0)
    axes.spines[:].set_visible(False)
    axes.set_axisbelow(True)


def _finished(axes: Axes, quantity: str) -> Figure:
    figure = axes.get_figure(root=True)
    assert figure
    axes.set_xlabel(quantity, size=_FONT_SIZE)
    if axes.get_legend_handles_labels()[1]:
        figure.legend(loc="outside upper right", ncols=3, frameon=False, fontsize=_FONT_SIZE)
    return figure


def _colour(number: int) -> str:
    return _COLOURS[number % len(_COLOURS)]
