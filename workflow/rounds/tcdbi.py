"""Whether TC-DBI makes fewer errors than fixed blocks and than its controls, and why."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from readback.analysis import run_analysis
from readback.errors import InputError
from readback.judge.blocks import block_rows
from readback.plan.plan import Plan
from readback.score.intervals import Bootstrap
from readback.score.rules import RULES
from readback.store.folder import RoundFolder
from readback.store.records import OutputKey, Request
from readback.store.tables import read_rows

KEY = list(OutputKey._fields)
HEARING = ["language", "system", "asr"]
METHOD = "tcdbi"  # the route that the others are controls for
LOWEST_SHARES = (0.1, 0.25, 0.5, 0.75, 1.0)
BANDS = ("short", "middle", "long")

Row = dict[str, Any]


@cache
def read(folder: RoundFolder) -> tuple[Plan, list[Request], pd.DataFrame]:
    """With a row for each main output of a block flow model and each ASR, under the first rules."""
    plan, requests = Plan.load(folder.plan), read_rows(folder.table("requests"), Request)
    solves = (
        block_rows(requests).groupby(KEY).agg(solves=("kept", "size"), lowest=("lowest", "min"))
    )
    seconds = pd.read_parquet(folder.table("requests")).groupby(KEY)[["generate_seconds"]].sum()
    outputs = pd.read_parquet(folder.table("outputs")).query("role == 'main'")
    rows = (
        outputs.merge(pd.read_parquet(folder.table("scores"))).join(solves, KEY).join(seconds, KEY)
    )
    rows = rows[(rows["rules"] == plan.round.rules[0]) & rows["system"].isin(plan.strategies)]
    rows = rows.assign(errors=rows["s"] + rows["d"] + rows["i"]).fillna({"solves": 0})
    if not rows["solves"].any():
        raise InputError("this analysis needs a block flow model that has spoken a main text")
    weight = rows["n"] if RULES[plan.round.rules[0]].pooled else 1
    return plan, requests, rows.assign(weight=weight, charge=rows["errors"] * weight / rows["n"])


@cache
def comparison(folder: RoundFolder) -> pd.DataFrame:
    """Every route against the baseline, and TC-DBI against every other route."""
    plan, _, rows = read(folder)
    compared = []
    for hearing, heard in groups(rows, HEARING):
        strategies = plan.strategies[hearing["system"]]
        baseline = plan.round.baseline_of(plan.round.entrant(hearing["system"]))
        pairs = [(route, baseline) for route in strategies]
        if METHOD in strategies:
            pairs += [(METHOD, route) for route in strategies if route not in (METHOD, baseline)]
        for route, against in pairs:
            strategy = strategies[route]
            compared.append(
                hearing
                | {"route": route, "against": against, "is_baseline": against == baseline}
                | {
                    "strategy": strategy.kind,
                    "size": strategy.size,
                    "threshold": strategy.threshold,
                }
                | paired(heard[heard["route"] == route], heard[heard["route"] == against])
            )
    return pd.DataFrame(compared)


def paired(ours: pd.DataFrame, theirs: pd.DataFrame) -> Row:
    columns = ["charge", "weight", "generate_seconds", "solves"]
    mine, other = (each.groupby("text_id")[columns].sum() for each in (ours, theirs))
    interval = Bootstrap(mine.join(other.add_suffix("_against"))).interval
    return {
        "texts": len(mine),
        "errors": ours["errors"].sum(),
        "n": ours["n"].sum(),
        **interval(lambda s: s["charge"] / s["weight"]).named("rate"),
        **interval(lambda s: (s["charge"] - s["charge_against"]) / s["weight"]).named("difference"),
        **interval(lambda s: s["charge"] / s["charge_against"] - 1).named("change"),
        **interval(lambda s: s["generate_seconds"] / s["generate_seconds_against"]).named("time"),
        **interval(lambda s: s["solves"] / s["solves_against"]).named("solves"),
    }


def sweep(folder: RoundFolder) -> pd.DataFrame:
    """The thresholds of the system that tries the most."""
    cutting = comparison(folder).query("is_baseline and strategy == 'tcdbi'")
    tried = cutting.groupby(HEARING)["route"].transform("size")
    swept = cutting[tried == tried.max()].sort_values([*HEARING, "threshold"])
    return swept.drop(columns=["is_baseline", "strategy"])


def enrichment(folder: RoundFolder) -> pd.DataFrame:
    """Under the baseline, whether the outputs with the lowest confidence more often have errors.

    A longer text has more chances of both, so this is also given within thirds by length.
    """
    plan, _, rows = read(folder)
    baselines = {each.system.name: plan.round.baseline_of(each) for each in plan.round.systems}
    texts = rows.groupby(HEARING)["text_id"].transform("nunique")
    spoke_all = texts == texts.groupby(rows["language"]).transform("max")
    fixed = rows[spoke_all & (rows["route"] == rows["system"].map(baselines))].dropna(
        subset="lowest"
    )
    enriched = []
    for hearing, heard in groups(fixed, HEARING):
        lengths = heard.groupby("text_id")["samples"].mean()
        thirds = heard["text_id"].map(
            (lengths.rank(method="first") - 1) * len(BANDS) // len(lengths)
        )
        bands = {"all": heard} | {
            name: heard[thirds == third] for third, name in enumerate(BANDS) if third in set(thirds)
        }
        for name, band in bands.items():
            enriched += [
                hearing | {"band": name} | among_lowest(band, each) for each in LOWEST_SHARES
            ]
    return pd.DataFrame(enriched)


def among_lowest(band: pd.DataFrame, share: float) -> Row:
    limit = band["lowest"].quantile(share)
    low, wrong = band["lowest"] <= limit, band["errors"] > 0
    counts = pd.DataFrame({"all": 1, "wrong": wrong, "low": low, "both": low & wrong})
    interval = Bootstrap(counts.groupby(band["text_id"]).sum()).interval
    return {
        "share": share,
        "confidence_up_to": limit,
        "outputs": low.sum(),
        "with_errors": (low & wrong).sum(),
        **interval(lambda s: s["both"] / s["low"] / (s["wrong"] / s["all"])).named("enrichment"),
    }


def regeneration(folder: RoundFolder) -> pd.DataFrame:
    """Frames below the threshold, and the frames at the same places in the next solve."""
    summed = []
    for arm, frames in groups(regenerated(folder), ["system", "route", "threshold"]):
        counts = frames.assign(frames=1, lifted=frames["after"] >= arm["threshold"])
        per_text = counts.groupby("text_id")[["frames", "lifted", "before", "after"]].sum()
        interval = Bootstrap(per_text).interval
        summed.append(
            arm
            | {"frames": len(frames), "before": frames["before"].mean()}
            | interval(lambda s: s["after"] / s["frames"]).named("after")
            | interval(lambda s: s["lifted"] / s["frames"]).named("lifted")
        )
    return pd.DataFrame(summed)


def regenerated(folder: RoundFolder) -> pd.DataFrame:
    plan, requests, _ = read(folder)
    frames = []
    for request in requests:
        if not (strategy := plan.strategy_of(request.key)) or not strategy.threshold:
            continue
        for block, following in pairwise(request.blocks or ()):
            places = zip(block.spoken()[block.kept :], following.spoken(), strict=False)
            frames += [
                (*request.key, strategy.threshold, before, after)
                for before, after in places
                if before < strategy.threshold
            ]
    return pd.DataFrame(frames, columns=[*KEY, "threshold", "before", "after"])


def similarity(folder: RoundFolder) -> pd.DataFrame:
    """Each route's speaker similarity, and how it differs from the baseline's."""
    plan, table = Plan.load(folder.plan), folder.table("measurements")
    if not table.exists():
        return pd.DataFrame(columns=["system", "route", "measure", "similarity"])
    rows = pd.read_parquet(table).query("quantity == 'speaker_similarity'").dropna(subset="value")
    main = {text.id: text.language for text in plan.texts if text.role == "main"}
    rows = rows[rows["system"].isin(plan.strategies)].assign(language=rows["text_id"].map(main))
    compared = []
    for arm, measured in groups(rows, ["language", "system", "measure"]):
        by_text = measured.pivot_table("value", "text_id", "route", sort=False)
        name = plan.round.baseline_of(plan.round.entrant(arm["system"]))
        if (baseline := by_text.get(name)) is None:
            continue
        for route, values in by_text.items():
            per_text = pd.DataFrame({"own": values, "gap": values - baseline, "texts": 1}).dropna()
            interval = Bootstrap(per_text).interval
            compared.append(
                arm
                | {"route": route, "texts": len(per_text)}
                | interval(lambda s: s["own"] / s["texts"]).named("similarity")
                | interval(lambda s: s["gap"] / s["texts"]).named("difference")
            )
    return pd.DataFrame(compared)


def figure(folder: RoundFolder) -> Figure:
    """As the first ASR heard each language."""
    plan = read(folder)[0]
    drawn = Figure((13, 4.8 * len(plan.round.asrs)), dpi=110, layout="constrained")
    panels = drawn.subplots(len(plan.round.asrs), 3, squeeze=False)
    for (language, (asr, *_)), (left, middle, right) in zip(
        plan.round.asrs.items(), panels, strict=True
    ):
        heard = f"language == {language!r} and asr == {asr.name!r}"
        compared = comparison(folder).query(f"is_baseline and {heard}")
        widest = compared[compared["system"] == compared["system"].mode()[0]]
        draw_routes(left, widest, f"{widest['texts'].max()} texts ({language}), {asr.name}")
        draw_enrichment(middle, enrichment(folder).query(heard))
        frames = regenerated(folder)
        spoken = frames["text_id"].isin(
            [each.id for each in plan.texts if each.language == language]
        )
        draw_regeneration(right, frames[spoken & (frames["system"] == widest["system"].iloc[0])])
    return drawn


def draw_routes(axes: Axes, compared: pd.DataFrame, title: str) -> None:
    axes.axhline(0, color="grey", linewidth=0.8)
    for row in compared.query("route != against").to_dict("records"):
        points, low, high = (100 * row[f"difference{end}"] for end in ("", "_low", "_high"))
        marker = "o" if row["strategy"] == "tcdbi" else "x"
        label = row["route"] + (f" ({row['threshold']:g})" if row["strategy"] == "tcdbi" else "")
        axes.errorbar(
            row["time"], points, [[points - low], [high - points]], fmt=marker, label=label
        )
    axes.set(
        title=title,
        xlabel="time, relative to the baseline",
        ylabel="change in error rate, points (95%)",
    )
    axes.legend(fontsize="small", ncols=3, loc="upper center", bbox_to_anchor=(0.5, -0.16))


def draw_enrichment(axes: Axes, enriched: pd.DataFrame) -> None:
    for band, rows in groups(enriched, ["system", "band"]):
        style = "o-k" if band["band"] == "all" else ".--"
        axes.plot(
            100 * rows["share"],
            100 * rows["with_errors"] / rows["outputs"],
            style,
            label=band["band"],
        )
    axes.set(
        title="Errors by lowest confidence",
        xlabel="least confident % of outputs",
        ylabel="% with an error",
        ylim=(0, None),
    )
    axes.legend(title="length", fontsize="small")


def draw_regeneration(axes: Axes, frames: pd.DataFrame) -> None:
    cut = frames[frames["route"] == METHOD]
    if cut.empty:
        axes.set(title=f"{METHOD} was not exercised")
        return
    axes.ecdf(cut["before"], color="black", label=f"{METHOD}, before")
    for arm, redone in groups(frames[frames["threshold"].isin(cut["threshold"])], ["route"]):
        axes.ecdf(redone["after"], label=f"{arm['route']}, after")
    axes.axvline(cut["threshold"].iloc[0], color="grey", linewidth=0.8)
    axes.set(
        title="Frames below the threshold, solved again",
        xlabel="confidence",
        ylabel="share at or below",
    )
    axes.legend(fontsize="small")


def groups(rows: pd.DataFrame, by: list[str]) -> Iterator[tuple[Row, pd.DataFrame]]:
    for values, group in rows.groupby(by, sort=False):
        yield dict(zip(by, values, strict=True)), group


if __name__ == "__main__":
    run_analysis(comparison, sweep, enrichment, regeneration, similarity, figure)
