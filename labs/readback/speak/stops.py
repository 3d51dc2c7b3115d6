"""Why a request ended, from its raw main tokens and never from its duration."""

from collections.abc import Sequence

from readback.store.records import Stop


def stop_of(
    *,
    natural: Stop,
    tokens: Sequence[int] | None,
    eos: int | None,
    cap: int | None,
    samples: int,
    fault: str | None,
) -> tuple[Stop, str | None]:
    """The stop, and an abnormal one's reason. `natural` is how the system ends when all is well."""
    if fault:
        return "ABNORMAL", fault
    if not samples:
        return "ABNORMAL", "empty audio"
    if natural != "EOS" and (tokens is None or eos is None):
        return natural, None
    if tokens and tokens[-1] == eos:
        return "EOS", None
    if tokens and len(tokens) == cap:
        return "CAP_WITHOUT_EOS", None
    return "ABNORMAL", "no EOS below the cap"
