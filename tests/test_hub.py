import os
import sys

from support import run_command, succeeded

FETCH = """
import sys
from huggingface_hub import hf_hub_download
from readback.hub import Source

source = Source("openai/whisper-tiny", ("config.json", "vocab.json"))
if sys.argv[1] == "partly cached":
    hf_hub_download(source.location, "config.json")
source.fetch()
print(*(file.name for file in source.files()))
"""


def test_a_model_that_another_tool_began_is_completed_and_then_needs_no_network(tmp_path):
    def fetch(state, **variables):
        variables = (
            os.environ | {"HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path)} | variables
        )
        command = [sys.executable, "-c", FETCH, state]
        return succeeded(run_command(command, env=variables))

    first, offline = fetch("partly cached"), fetch("whole", HF_HUB_OFFLINE="1")
    assert first.stdout == offline.stdout == "config.json vocab.json\n"
    assert "> download" in first.stderr and "> download" not in offline.stderr
