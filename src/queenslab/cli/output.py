"""Where answers and messages go, and the exit codes."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import IntEnum

from queenslab.text import printable


class Exit(IntEnum):
    ANSWERED = 0
    WRONG = 1
    BAD_INPUT = 2
    NO_ANSWER = 3
    INTERRUPTED = 130


def note(message: str) -> None:
    """A message that is not part of the answer."""
    with suppress(OSError):
        print(printable(message), file=sys.stderr)


def discard_output() -> None:
    """For when it cannot be written, or its reader, such as `head`, has all that it wants."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def closed_pipe_as_broken() -> Iterator[None]:
    """Windows reports a write to a closed pipe as an invalid argument."""
    try:
        yield
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None:
            raise BrokenPipeError from None
        raise
