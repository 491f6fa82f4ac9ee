"""The rule for replacing a file. Everything that is written goes through `destination`.

1. A file that the command reads is never replaced.
2. A file whose name the command chose is replaced only if it is as that command wrote it.
3. Only a complete result replaces a file. A partial one is saved beside it.

Records and checkpoints are only appended to, by `runners/store/journal.py`.
"""

import os
import shutil
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from enum import StrEnum, auto
from functools import cache, partial
from pathlib import Path
from typing import TextIO

from queenslab._util.drafts import Draft, new_draft, saved_at_the_end
from queenslab._util.text import printable
from queenslab.errors import InputError

PUZZLE = "the puzzle"
_OUTPUT = "another output"
_COPIES_FOLDER = "earlier"
_uses: ContextVar[dict[object, str]] = ContextVar("uses")
"""What the running command needs each file for, under each of the file's `_names`."""


class Origin(StrEnum):
    """Who wrote a file that has a name which the command chose."""

    COMMAND = auto()
    """Its checksum shows that it is as the command wrote it."""
    UNCERTAIN = auto()
    """It begins like the command's, but has no checksum that would show an edit."""
    USER = auto()


OriginOf = Callable[[Path], Origin]


@contextmanager
def guarding_inputs() -> Iterator[None]:
    """Within this block, a file that is read or kept may not also be a destination."""
    token = _uses.set({})
    try:
        yield
    finally:
        _uses.reset(token)


def is_guarding_inputs() -> bool:
    return _uses.get(None) is not None


def in_use(path: str | os.PathLike[str], role: str) -> None:
    """Say that the work needs this file, as "the model file" or the like. "-" is standard input."""
    uses = _uses.get({})
    for name in _names(path):
        if uses.setdefault(name, role) == _OUTPUT:
            raise InputError(f"the output would overwrite {role}, {path}")


def role_of(path: Path | None) -> str | None:
    """What the work needs this file for, if anything."""
    if path is None:
        return None
    uses = _uses.get({})
    return next((uses[name] for name in _names(path) if name in uses), None)


def _names(path: str | os.PathLike[str]) -> list[object]:
    """A file has its inode as well as its real path, unless it is yet to be made."""
    names: list[object] = []
    with suppress(OSError, ValueError):
        if path != "-":
            names.append(os.path.realpath(path))
        found = os.stat(0 if path == "-" else path)
        return [*names, (found.st_dev, found.st_ino)] if stat.S_ISREG(found.st_mode) else []
    return names


def refuse_unless_replaceable(path: Path, origin_of: OriginOf | None = None) -> None:
    """`origin_of` is for a name that the command chose, and not its user."""
    if role := role_of(path):
        raise InputError(f"the output would overwrite {role}, {path}")
    if origin_of and os.path.isfile(path) and origin_of(path) is Origin.USER:
        raise InputError(
            f"the output would overwrite {path}, which may hold other work;"
            " move it, or write somewhere else"
        )


@contextmanager
def destination(path: Path | None, origin_of: OriginOf | None = None) -> Iterator[TextIO]:
    """Standard output, or a file that is saved when the block ends, if anything was written.

    Enter it before the work starts, so that a refusal or a bad path is reported at once.
    """
    if path is None or str(path) == "-":
        yield sys.stdout
        return
    refuse_unless_replaceable(path, origin_of)
    for name in _names(path):
        _uses.get({}).setdefault(name, _OUTPUT)
    try:
        target = Path(os.path.realpath(path))
        stream = _open_as_it_is(path) or new_draft(target.parent)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    if isinstance(stream, Draft):
        with saved_at_the_end(stream, partial(_place_for, stream, path, origin_of)):
            yield stream
    else:
        with stream:
            yield stream


def write_bytes(path: Path, data: bytes, origin_of: OriginOf | None = None) -> None:
    with destination(path, origin_of) as stream:
        stream.buffer.write(data)


def remove_if_ours(path: Path, origin_of: OriginOf) -> None:
    """For a file that an earlier run wrote, and this one does not."""
    if not path.is_file() or role_of(path):
        return
    origin = origin_of(path)
    if origin is Origin.UNCERTAIN:
        _keep_a_copy(path)
    if origin is not Origin.USER:
        path.unlink()


def keep_so_far(stream: TextIO) -> None:
    """What has been written is whole, and is to be saved even if the rest is cut short."""
    if isinstance(stream, Draft):
        stream.keep_so_far()
    else:
        stream.flush()


def mark_partial(stream: TextIO) -> None:
    """Say that a limit or a failure left a gap in the result. An exception says so by itself."""
    if isinstance(stream, Draft):
        stream.is_partial = True


def was_set_aside(stream: TextIO) -> bool:
    """Whether a destination, which has ended, was saved beside an older file."""
    return isinstance(stream, Draft) and stream.is_set_aside


def would_replace(stream: TextIO, path: Path) -> bool:
    """Whether this destination has an older file, which stays if nothing is written."""
    return isinstance(stream, Draft) and path.exists()


def _open_as_it_is(path: Path) -> TextIO | None:
    """A device, a pipe or a file that the shell has opened for us is written, not replaced."""
    try:
        found = path.stat()
    except FileNotFoundError:
        return None
    for descriptor in 1, 2:
        with suppress(OSError):
            if found.st_ino and os.path.samestat(found, os.fstat(descriptor)):
                return open(os.dup(descriptor), "w", encoding="utf-8", errors="replace")
    names_a_descriptor = path.parent.match("/*/fd") or path.match("/proc/*/fd/*")
    if names_a_descriptor or not stat.S_ISREG(found.st_mode):
        return path.open("a", encoding="utf-8", errors="replace")
    has_write_permission = found.st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH)
    if not (has_write_permission and os.access(path, os.W_OK)):  # Root may access anything.
        raise InputError(f"cannot write {path}: it is read-only")
    return None


def _place_for(draft: Draft, path: Path, origin_of: OriginOf | None) -> Path:
    target = Path(os.path.realpath(path))
    if not target.is_file() or target.stat().st_size == 0:
        return target
    if draft.is_partial:
        named = target if path.is_symlink() else path  # The draft is on the target's disk.
        beside = _unused(named.with_stem(f"{named.stem}.partial"))
        tell(f"{path} is left as it was. This result is partial, and is in {beside}")
        draft.is_set_aside = True
        return beside
    if origin_of and origin_of(path) is Origin.UNCERTAIN:
        _keep_a_copy(path)
    return target


def _keep_a_copy(path: Path) -> None:
    folder = path.parent / _COPIES_FOLDER
    folder.mkdir(exist_ok=True)
    shutil.copy2(path, _unused(folder / path.name))
    _tell_of_copies(folder)


@cache
def _tell_of_copies(folder: Path) -> None:
    tell(f"Some older files have no checksum to show edits, so copies are kept in {folder}")


def _unused(path: Path) -> Path:
    """This name, or else the first of name-2, name-3 and so on that nothing has."""
    candidate, number = path, 1
    while os.path.lexists(candidate) or role_of(candidate):
        number += 1
        candidate = path.with_stem(f"{path.stem}-{number}")
    return candidate


def tell(message: str) -> None:
    """On standard error, unless the calling program has set up logging."""
    from logging import getLogger  # Slow to import.

    getLogger("queenslab").warning("%s", printable(message))
