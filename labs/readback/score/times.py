"""Recognisers write 7.30 for "seven thirty", which only the reference can tell from a decimal."""

import re

_TIME = r"(?<![A-Za-z0-9_.:$€£])([01]?[0-9]|2[0-4]){}([0-5][0-9])(?![0-9]|\.[0-9])"
_WITH_COLON = re.compile(_TIME.format(":"))
_WITH_DOT = re.compile(_TIME.format(r"\."))


def with_times_of(reference: str, hypothesis: str) -> str:
    """The hypothesis with 7:30 for 7.30, if the reference has that time and not that decimal."""
    times = {(int(hour), minute) for hour, minute in _WITH_COLON.findall(reference)}
    times -= {(int(hour), minute) for hour, minute in _WITH_DOT.findall(reference)}

    def respell(dotted: re.Match[str]) -> str:
        return f"{dotted[1]}:{dotted[2]}" if (int(dotted[1]), dotted[2]) in times else dotted[0]

    return _WITH_DOT.sub(respell, hypothesis)
