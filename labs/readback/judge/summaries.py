"""The tables stage: the standard summaries of a round's tables."""

import pandas as pd
import pyarrow as pa

from readback.judge.blocks import block_rows, block_summary
from readback.judge.frames import ARM, KEY, Frames, frame
from readback.judge.limits import against_limits
from readback.judge.measures import by_group, measure_means
from readback.judge.paired import Arm, Quantity, Results, paired, pooled, results_by_text
from readback.judge.positions import by_position
from readback.judge.shares import SECONDS_IN_AN_HOUR, outcome_counts, shares
from readback.plan.frozen import Earlier
from readback.plan.plan import Plan
from readback.score.rules import RULES
from readback.store.records import Finding, Output
from readback.store.summary_files import to_arrow_table
from readback.store.tables import Tables

_COUNTS = ["n", "s", "d", "i"]
_PER_TEXT = ["language", *KEY, "asr", "rules", *_COUNTS, "rate"]
_OF_A_REQUEST = "role piece attempt used text stop reason steps cap audio_seconds wav".split()


def summarise(plan: Plan, tables: Tables) -> dict[str, pa.Table]:
    """Regression texts and the control stay out of every table that pools texts."""
    every = Frames.of(plan, tables)
    main, regression = every.with_role("main"), every.with_role("regression")
    rates, results = _rates(main.scores), results_by_text(main)
    heard = main.scores[main.scores["rules"] == plan.round.rules[0]]
    deciding = {name for name, eos in plan.end_tokens.items() if eos is not None}
    outcomes = outcome_counts(main, deciding)
    is_without_eos = every.requests["stop"].isin(["CAP_WITHOUT_EOS", "ABNORMAL"])
    summaries = {
        "outcomes": outcomes,
        "shares": shares(main.outputs),
        "incidents": every.incidents[["language", *KEY, "role", *Finding.model_fields]],
        "errors": outcomes[[*ARM, "all_eos"]].merge(_with_bounds(_rates(heard), results)),
        "sensitivity": _sensitivity(rates),
        "paired": paired(plan.round, results),
        "positions": by_position(heard),
        "per_text": main.scores[_PER_TEXT],
        "regression": regression.scores[_PER_TEXT].merge(
            regression.outputs[[*KEY, "stop", "outcome", "audio_seconds"]]
        ),
        "without_eos": every.requests.loc[is_without_eos, [*KEY, *_OF_A_REQUEST]],
        "costs": _costs(main.requests, main.outputs),
    }
    if plan.control:
        people = every.with_role("control")
        floor = _rates(people.scores[people.scores["rules"] == plan.round.rules[0]])
        complete = outcome_counts(people, set())[[*ARM, "complete"]]
        summaries["control"] = _with_bounds(floor, results_by_text(people)).merge(complete)
    if plan.round.limits.stated():
        summaries["limits"] = against_limits(plan.round.limits, summaries)
    if plan.strategies:
        blocks = main.outputs[["language", *KEY]].merge(block_rows(tables.requests))
        summaries["blocks"] = block_summary(plan, blocks)
        discarded = summaries["blocks"][[*ARM, "discarded"]].astype({"discarded": "Int64"})
        summaries["costs"] = summaries["costs"].merge(discarded, "left")
    if plan.measures():
        summaries["measures"] = measure_means(main.measurements, ARM)
    if groups := plan.groups():
        heard, measured = (
            rows.assign(group=rows["text_id"].map(groups)) for rows in (heard, main.measurements)
        )
        summaries["groups"] = by_group(
            _rates(heard, "group"), measure_means(measured, [*ARM, "group"])
        )
    if plan.earlier:
        summaries["reproduction"] = _reproduction(
            plan.earlier, every.outputs, frame(tables.earlier_outputs, Output)
        )
    return {name: to_arrow_table(rows) for name, rows in summaries.items()}


def _rates(scores: pd.DataFrame, *within: str) -> pd.DataFrame:
    groups = scores.assign(outputs=1).groupby([*ARM, *within, "asr", "rules"], sort=False)
    rates = groups[["outputs", *_COUNTS, "errors"]].sum(min_count=1)
    is_pooled = rates.index.isin(
        [name for name, rules in RULES.items() if rules.pooled], level="rules"
    )
    rates["rate"] = (rates["errors"] / rates["n"].where(rates["n"] > 0)).where(
        is_pooled, groups["rate"].mean()
    )
    return rates.reset_index()


def _with_bounds(rates: pd.DataFrame, results: dict[Arm, Results]) -> pd.DataFrame:
    texts = (
        results[Arm(*arm)].get(Quantity("error_rate", asr, rules))
        for *arm, asr, rules in rates[[*ARM, "asr", "rules"]].to_numpy()
    )
    bounds = [(None, None) if each is None else pooled(each)[1:] for each in texts]
    return rates.join(pd.DataFrame(bounds, columns=["low", "high"], dtype=float))


def _sensitivity(rates: pd.DataFrame) -> pd.DataFrame:
    """Each set of rules beside the round's first."""
    first = rates.groupby([*ARM, "asr"], sort=False)["rate"].transform("first", skipna=False)
    return rates[[*ARM, "asr", "rules", "n", "errors", "rate"]].assign(
        difference=rates["rate"] - first
    )


def _costs(requests: pd.DataFrame, outputs: pd.DataFrame) -> pd.DataFrame:
    """Every attempt counts, used or not, and a reused request at its first timing."""
    in_batches = requests["batch_seconds"] / requests["batch_size"].astype(float)
    counted = requests.assign(
        requests=1,
        eos=requests["stop"] == "EOS",
        allowed_steps=requests["cap"],
        generate_seconds=requests["generate_seconds"].fillna(in_batches),
    )
    arms = counted.groupby(ARM, sort=False)
    costs = arms[["requests", "eos", "reused", "steps", "allowed_steps"]].sum(min_count=1)
    # A total of only the seconds that are known would pass for the whole.
    costs["generate_seconds"] = arms["generate_seconds"].sum(skipna=False)
    costs["audio_seconds"] = outputs.groupby(ARM)["audio_seconds"].sum()
    costs["real_time_factor"] = costs["generate_seconds"] / costs["audio_seconds"].where(
        costs["audio_seconds"] > 0
    )
    finished = outputs[outputs["outcome"] == "complete"].groupby(ARM)["audio_seconds"].sum()
    costs["seconds_per_finished_hour"] = (
        costs["generate_seconds"] * SECONDS_IN_AN_HOUR / finished.reindex(costs.index)
    )
    first_pieces = requests[requests["piece"] == 0].groupby(["language", *KEY])["generate_seconds"]
    costs["first_piece_seconds"] = first_pieces.sum(skipna=False).groupby(ARM).median()
    costs["peak_memory_mb"] = arms["peak_memory_mb"].max()
    costs["timing"] = arms["timing"].first()
    costs["hardware"] = arms["hardware"].agg(lambda each: " and ".join(sorted(set(each))))
    return costs.reset_index()


def _reproduction(earlier: Earlier, outputs: pd.DataFrame, theirs: pd.DataFrame) -> pd.DataFrame:
    alike = pd.DataFrame(
        [(system, *names) for system, routes in earlier.routes.items() for names in routes.items()],
        columns=["system", "route", "earlier_route"],
    )
    theirs = theirs[[*KEY, "sha256"]].rename(
        columns={"route": "earlier_route", "sha256": "earlier_sha256"}
    )
    shared = outputs[[*KEY, "sha256"]].merge(alike).merge(theirs)
    return shared.assign(equal=shared["sha256"] == shared["earlier_sha256"])
