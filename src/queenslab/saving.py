"""Writing a file without losing the old one."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO
from uuid import uuid4

from queenslab.errors import InputError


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
