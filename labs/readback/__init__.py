"""Did a text-to-speech system say the whole text, stop in time, and at what cost?"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from readback.recording import Checked, Checker, check

__all__ = ["Checked", "Checker", "check"]


def __getattr__(name: str) -> Any:
    """Loaded when asked for, since workers import this package with little but numpy."""
    if name not in __all__:
        raise AttributeError(f"module 'readback' has no attribute {name!r}")
    from readback import recording

    return getattr(recording, name)
