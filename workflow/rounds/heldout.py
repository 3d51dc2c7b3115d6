"""Words a minute for each system, over the outputs that were complete."""

import pandas as pd

from readback.analysis import run_analysis
from readback.plan.plan import Plan
from readback.store.folder import RoundFolder


def speaking_rate(folder: RoundFolder) -> pd.DataFrame:
    words = {text.id: len(text.text.split()) for text in Plan.load(folder.plan).texts}
    complete = pd.read_parquet(folder.table("outputs")).query("outcome == 'complete'")
    minutes = complete["samples"] / complete["sample_rate"] / 60
    systems = complete.assign(
        outputs=1, words=complete["text_id"].map(words), minutes=minutes
    ).groupby("system", sort=False)
    totals = systems[["outputs", "words", "minutes"]].sum().reset_index()
    return totals.assign(words_a_minute=totals["words"] / totals["minutes"]).round(1)


if __name__ == "__main__":
    run_analysis(speaking_rate)
