"""Words a minute for each system, over the outputs that were complete."""

import json
import sys
from pathlib import Path

import pandas as pd


def speaking_rate(plan: Path, outputs: Path) -> pd.DataFrame:
    words = {
        text["id"]: len(text["text"].split()) for text in json.loads(plan.read_bytes())["texts"]
    }
    complete = pd.read_parquet(outputs).query("outcome == 'complete'")
    totals = (
        pd.DataFrame(
            {
                "outputs": 1,
                "words": complete["text_id"].map(words),
                "minutes": complete["samples"] / complete["sample_rate"] / 60,
            }
        )
        .groupby(complete["system"], sort=False)
        .sum()
    )
    return totals.assign(words_a_minute=totals["words"] / totals["minutes"]).round(1)


if __name__ == "__main__":
    plan, outputs, table = map(Path, sys.argv[1:])
    speaking_rate(plan, outputs).to_csv(table)
