"""Means of the acoustic measures, and results for each group of texts."""

import pandas as pd


def measure_means(measurements: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """Each output counts once, and one with no value shows as `measured` below `outputs`."""
    values = measurements.groupby([*by, "measure", "quantity"], sort=False)["value"]
    return values.agg(outputs="size", measured="count", value="mean").reset_index()


def by_group(rates: pd.DataFrame, means: pd.DataFrame) -> pd.DataFrame:
    """Error rates in the shape of `measure_means`, with an ASR as the measure, and then those."""
    heard = rates.assign(
        measure=rates["asr"], quantity="error_rate", measured=rates["outputs"], value=rates["rate"]
    )
    return pd.concat([heard[means.columns], means], ignore_index=True)
