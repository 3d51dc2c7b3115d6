"""Where the workflow, the named configs and the data that ship with Readback are."""

from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel carries them inside the package; a checkout has them at its root.
HOME = PACKAGE / "home" if (PACKAGE / "home").is_dir() else PACKAGE.parents[1]
SNAKEFILE = HOME / "Snakefile"
CONFIG = HOME / "config"
ENVIRONMENTS = HOME / "workflow" / "envs"
NOTEBOOK = HOME / "labs" / "notebooks" / "round.py"


def shipped(kind: str) -> dict[str, Path]:
    """The YAML files in config/<kind>/, by name."""
    return {path.stem: path for path in sorted((CONFIG / kind).glob("*.yaml"))}


def environment_file(name: str) -> Path:
    return ENVIRONMENTS / f"{name}.yaml"
