"""Whether the lower cap only stops the same path sooner."""

import pandas as pd

from readback.analysis import run_analysis
from readback.store.folder import RoundFolder
from readback.store.records import Request
from readback.store.tables import read_rows


def prefixes(folder: RoundFolder) -> pd.DataFrame:
    requests = [
        each for each in read_rows(folder.table("requests"), Request) if each.used and each.tokens
    ]
    longer = {each.text_id: each for each in requests if each.route == "greedy768"}
    return pd.DataFrame(
        {
            "text_id": low.text_id,
            "steps_192": low.steps,
            "stop_192": low.stop,
            "steps_768": high.steps,
            "stop_768": high.stop,
            "is_prefix": (high.tokens or [])[: low.steps] == low.tokens,
            "equal_audio": low.sha256 == high.sha256,
        }
        for low in requests
        if low.route == "greedy192" and (high := longer.get(low.text_id))
    )


if __name__ == "__main__":
    run_analysis(prefixes)
