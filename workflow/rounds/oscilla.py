"""Whether Oscilla makes a better decoder than the other activations of its paper."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from oscilla_decoders import alphas, decoder_costs, decoders
from oscilla_shapes import curve_fits, shapes

from readback.analysis import run_analysis
from readback.config.measures import BETTER_HIGH
from readback.errors import InputError
from readback.plan.plan import Plan
from readback.score.intervals import Bootstrap
from readback.store.folder import RoundFolder

METHOD = "oscilla"
DRAWN = ("mcd", "log_f0_rmse", "sharp_log_f0_rmse", "sharp_voicing_error")


def results(folder: RoundFolder) -> pd.DataFrame:
    """A row for each output and quantity, whose pooled value is sum(total) / sum(weight)."""
    plan = Plan.load(folder.plan)
    scores = pd.read_parquet(folder.table("scores"))
    scores = scores[scores["rules"] == plan.round.rules[0]]
    errors = scores["s"] + scores["d"] + scores["i"]
    parts = [scores.assign(quantity="wer_" + scores["asr"], total=errors, weight=scores["n"])]
    if plan.measures():
        measured = pd.read_parquet(folder.table("measurements")).dropna(subset="value")
        parts.insert(0, measured.assign(total=measured["value"], weight=1))
    rows = pd.concat(parts).merge(decoders(folder), on="system")
    return rows[rows["text_id"].isin([text.id for text in plan.texts if text.role == "main"])]


def ablation(folder: RoundFolder) -> pd.DataFrame:
    rows = results(folder)
    if METHOD not in set(rows["activation"]):
        raise InputError(f"this analysis needs a decoder whose activation is {METHOD}")
    return pd.DataFrame(
        {"quantity": quantity, "activation": activation}
        | compared(arm, every[every["activation"] == METHOD], quantity in BETTER_HIGH)
        for quantity, every in rows.groupby("quantity", sort=False)
        for activation, arm in every.groupby("activation", sort=False)
    )


def compared(arm: pd.DataFrame, method: pd.DataFrame, is_better_high: bool) -> dict[str, Any]:
    """Intervals over texts cannot see the luck of training, so a verdict needs every run too."""

    def sums(by: str) -> pd.DataFrame:
        ours, theirs = (each.groupby(by)[["total", "weight"]].sum() for each in (arm, method))
        return ours.join(theirs.add_suffix("_method"), how="outer").fillna(0)

    def value(summed: pd.DataFrame) -> "pd.Series[float]":
        return summed["total"] / summed["weight"]

    def gap(summed: pd.DataFrame) -> "pd.Series[float]":
        return value(summed) - summed["total_method"] / summed["weight_method"]

    runs, interval = sums("run"), Bootstrap(sums("text_id")).interval
    difference = interval(gap)
    gaps = pd.Series([difference.low, difference.high, *gap(runs).dropna()])
    gains = gaps if is_better_high else -gaps
    return {
        **interval(value).named("value"),
        "lowest_run": value(runs).min(),
        "highest_run": value(runs).max(),
        **difference.named("difference"),
        "beside_oscilla": "better"
        if (gains > 0).all()
        else "worse"
        if (gains < 0).all()
        else "tie",
    }


def differences(folder: RoundFolder) -> Figure:
    table = ablation(folder)
    heard = table.loc[table["quantity"].str.startswith("wer_"), "quantity"].iloc[0]
    quantities = [each for each in (*DRAWN, heard) if each in set(table["quantity"])]
    drawn = Figure((2.6 * len(quantities) + 1, 3.4), dpi=110, layout="constrained")
    panels = drawn.subplots(1, len(quantities), sharey=True, squeeze=False)[0]
    for axes, quantity in zip(panels, quantities, strict=True):
        rows = table[table["quantity"] == quantity][::-1]
        arms, method = rows["activation"], rows.loc[rows["activation"] == METHOD, "value"].item()
        axes.axvline(0, color="grey", linewidth=0.8)
        axes.hlines(arms, rows["difference_low"], rows["difference_high"])
        axes.plot(rows["difference"], arms, "o", label="mean, and its 95% interval over texts")
        for end, label in (("lowest_run", "lowest and highest run"), ("highest_run", None)):
            axes.plot(rows[end] - method, arms, "|k", label=label)
        axes.set(title=quantity, xlabel=f"minus oscilla's {method:.3g}")
        axes.locator_params("x", nbins=4)
    drawn.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return drawn


if __name__ == "__main__":
    run_analysis(ablation, differences, alphas, decoder_costs, curve_fits, shapes)
