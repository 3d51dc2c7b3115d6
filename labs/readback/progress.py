"""Progress as plain lines, which read as well in a log as on a terminal."""

import io
import sys
import time
from collections.abc import Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")

PROGRESS_PREFIX = "> "
SECONDS_BETWEEN_LINES = 5  # at first; long work speaks less often


def print_in_utf8() -> None:
    """Whatever the locale, since an ASCII one would end a finished job with a traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")


def say(message: str) -> None:
    write_line(PROGRESS_PREFIX + message)


def write_line(line: str) -> None:
    """In one piece, or the line of a job that runs beside this one could come into it."""
    print(line + "\n", end="", file=sys.stderr, flush=True)


def track(items: Sequence[Item], label: str) -> Iterator[Item]:
    started = said = time.monotonic()
    for done, item in enumerate(items):
        now = time.monotonic()
        if done == 1:
            started = now  # the first item also loads the model, so it says little of the rest
        elif done and now - said > max(SECONDS_BETWEEN_LINES, (now - started) / 10):
            minutes, seconds = divmod(round((now - started) / (done - 1) * (len(items) - done)), 60)
            say(f"{label}: {done}/{len(items)}, about {minutes}:{seconds:02} left")
            said = now
        yield item
