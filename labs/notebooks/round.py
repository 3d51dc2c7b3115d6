# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # A round, to take further
#
# This file is sealed with its round. Save a copy **outside** the round's folder, and point
# `folder` at the round.

# %% tags=["parameters"]
folder = "."

# %%
# %matplotlib inline
from pathlib import Path

import pandas as pd
from IPython.display import display

from readback.report import plots
from readback.score.intervals import Bootstrap

tables = {path.stem: pd.read_parquet(path) for path in Path(folder, "tables").glob("*.parquet")}
pd.Series({name: len(rows) for name, rows in sorted(tables.items())}, name="rows").to_frame().T

# %% [markdown]
# ## Outcomes and cost

# %%
tables["outcomes"].merge(tables["costs"][["language", "system", "route", "generate_seconds"]])

# %% [markdown]
# ## The report's plots
#
# Each function of `plots` takes a table and returns a matplotlib figure, so filter the table first
# or restyle the figure afterwards.

# %%
for figure in plots.of_round(tables).values():
    display(figure)

# %% [markdown]
# ## What went wrong, and where
#
# `findings` has a row for each ASR. To hear one, pass its output's `wav` to
# `IPython.display.Audio`.

# %%
key = ["text_id", "system", "route", "seed"]
faults = tables["incidents"].query("standing != 'minor'").merge(tables["outputs"][[*key, "wav"]])
faults[[*key, "kind", "standing", "expected", "heard", "start_seconds", "wav"]].head(20)

# %% [markdown]
# ## A question of your own
#
# Sum what you care about for each text, and `Bootstrap` gives any function of the sums a 95%
# interval. Here: how much of each arm's audio is quiet?

# %%
outputs = tables["outputs"].assign(
    seconds=lambda rows: rows["samples"] / rows["sample_rate"],
    quiet=lambda rows: [sum(end - start for start, end in pauses) for pauses in rows["pauses"]],
)
per_text = outputs.groupby(["system", "route", "text_id"], sort=False)[["quiet", "seconds"]].sum()
pd.DataFrame(
    {
        arm: Bootstrap(texts).interval(lambda sums: sums["quiet"] / sums["seconds"])._asdict()
        for arm, texts in per_text.groupby(["system", "route"], sort=False)
    }
).T.round(3)
