"""The one kind of failure that is shown to users without a traceback."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from readback.progress import write_line

if TYPE_CHECKING:
    from pydantic import ValidationError

ERROR_PREFIX = "readback: "
MISSED_PREFIX = "Limit missed: "
FULL_DISK = (
    "the disk is full; free some space, as `readback prune` can, and the same command resumes"
)


class InputError(Exception):
    """Something that the user can mend; the message names the place and the mend."""


def explain(error: "ValidationError") -> str:
    """The first fault of a validation, with the key that holds it."""
    fault = error.errors()[0]
    key = ".".join(map(str, fault["loc"]))
    message = fault["msg"].removeprefix("Value error, ")
    return f"{key}: {message}" if key else message


def is_full_disk(said: str) -> bool:
    """By its words, since it may have come through a worker, a library or Snakemake."""
    return any(os.strerror(each) in said for each in (errno.ENOSPC, errno.EDQUOT))


@contextmanager
def exit_on_input_error() -> Iterator[None]:
    """A message and exit status 2, in place of a traceback."""
    try:
        yield
    except BrokenPipeError:
        os._exit(141)  # `| head` has read enough; flushing at exit would only fail again
    except (InputError, OSError) as error:
        message = FULL_DISK if is_full_disk(str(error)) else " ".join(str(error).splitlines())
        write_line(ERROR_PREFIX + message)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
