"""Where answers and messages go, and the exit codes."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum
from pathlib import Path
from typing import TextIO
from uuid import uuid4

from queenslab.errors import InputError


class Exit(IntEnum):
    ANSWERED = 0
    WRONG = 1
    BAD_INPUT = 2
    NO_ANSWER = 3
    INTERRUPTED = 130


def note(message: str) -> None:
    """A message that is not part of the answer."""
    print(message, file=sys.stderr)


def discard_output() -> None:
    """For when the reader, such as `head`, has all that it wants."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def destination(path: Path | None) -> Iterator[TextIO]:
    """Standard output, or a file that replaces `path` only if the block writes and succeeds.

    Enter it before the work starts, so that a bad path is reported at once.
    """
    if path is None or str(path) == "-":
        yield sys.stdout
        return
    if path.exists() and not path.is_file():  # A device or a pipe cannot be replaced.
        with path.open("w", encoding="utf-8") as stream:
            yield stream
        return
    target = path.resolve()
    partial = target.with_name(f".queenslab-{uuid4().hex}.partial")
    try:
        partial.touch()
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    try:
        with partial.open("w", encoding="utf-8") as stream:
            yield stream
        if partial.stat().st_size:
            if target.exists():
                shutil.copymode(target, partial)
            partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def duration(seconds: float) -> str:
    if seconds < 1:
        return f"{seconds * 1000:.{1 if seconds < 0.1 else 0}f} ms"
    return f"{seconds:,.{2 if seconds < 100 else 0}f} s"
