"""Writing files without losing any: not the old one on a failure, and never a command's input."""

import io
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import TextIO

from queenslab.errors import InputError

PUZZLE = "the puzzle"
_OUTPUT = "another output"
_PARTIAL = ".queenslab-{}.partial"
_IS_WINDOWS = sys.platform == "win32"
_WINDOWS_LOCKED_BYTE = 2**31 - 2  # Windows also bars readers from a locked byte.
_uses: ContextVar[dict[object, str]] = ContextVar("uses")


@contextmanager
def guarding_inputs() -> Iterator[None]:
    """Within this block, a file that is read or kept may not also be a destination."""
    token = _uses.set({})
    try:
        yield
    finally:
        _uses.reset(token)


def in_use(path: str | os.PathLike[str], role: str) -> None:
    """Say that the work needs this file, as "the model file" or the like. "-" is standard input."""
    uses = _uses.get({})
    for name in _names(path):
        if uses.setdefault(name, role) == _OUTPUT:
            raise InputError(f"the output would overwrite {role}, {path}")


def role_of(path: Path | None) -> str | None:
    """What the work needs this file for, if anything."""
    uses = _uses.get({})
    return next((uses[name] for name in _names(path) if name in uses), None) if path else None


def _names(path: str | os.PathLike[str]) -> list[object]:
    """A file has its inode as well as its real path, unless it is yet to be made."""
    names: list[object] = []
    with suppress(OSError, ValueError):
        names += [] if path == "-" else [os.path.realpath(path)]
        found = os.stat(0 if path == "-" else path)
        return [*names, (found.st_dev, found.st_ino)] if stat.S_ISREG(found.st_mode) else []
    return names


class _PartialFile(io.TextIOWrapper):
    finished_bytes = 0


def keep_so_far(stream: TextIO) -> None:
    """What has been written is whole, and is to be saved even if the rest is cut short."""
    stream.flush()
    if isinstance(stream, _PartialFile):
        stream.finished_bytes = stream.tell()


@contextmanager
def destination(path: Path | None, *, in_place: bool = False) -> Iterator[TextIO]:
    """Standard output, or a file that replaces `path` only if the block writes and succeeds.

    Enter it before the work starts, so that a bad path is reported at once. `in_place` lets it
    replace the puzzle's own file.
    """
    if path is None or str(path) == "-":
        yield sys.stdout
        return
    if (role := role_of(path)) and not (in_place and role == PUZZLE):
        raise InputError(f"the output would overwrite {role}, {path}")
    for name in _names(path):
        _uses.get({}).setdefault(name, _OUTPUT)
    try:
        target = Path(os.path.realpath(path))
        stream = _open_as_it_is(path) or _new_partial(target.parent)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    with stream if not isinstance(stream, _PartialFile) else _replacing(stream, target):
        yield stream


def write_bytes(path: Path, data: bytes) -> None:
    with destination(path) as stream:
        stream.buffer.write(data)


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
    if not stat.S_ISREG(found.st_mode) or path.parent.match("/*/fd") or path.match("/proc/*/fd/*"):
        return path.open("a", encoding="utf-8", errors="replace")
    if not (found.st_mode & 0o222 and os.access(path, os.W_OK)):  # Root may access anything.
        raise InputError(f"cannot write {path}: it is read-only")
    return None


def try_lock(descriptor: int) -> bool:
    """False if another has the file. The system drops a lock when its holder dies."""
    try:
        if sys.platform == "win32":
            import msvcrt

            os.lseek(descriptor, _WINDOWS_LOCKED_BYTE, os.SEEK_SET)
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


def _new_partial(folder: Path) -> _PartialFile:
    """Its writer holds a lock on it, so such a file without one was left by a kill, and goes."""
    for left in folder.glob(_PARTIAL.format("*")):
        with suppress(OSError):
            _remove_unless_open(left)
    while True:
        file = (folder / _PARTIAL.format(os.urandom(12).hex())).open("xb")
        with suppress(OSError):  # Where the file system has no locks, nothing is removed either.
            if not (_IS_WINDOWS or (try_lock(file.fileno()) and os.path.exists(file.name))):
                file.close()  # Another writer has just taken it for a leftover.
                continue
        return _PartialFile(file, "utf-8", "replace")


def _remove_unless_open(path: Path) -> None:
    if _IS_WINDOWS:  # It refuses by itself.
        path.unlink()
    elif path.is_file():
        with path.open("r+b") as file:
            if try_lock(file.fileno()):
                path.unlink()


@contextmanager
def _replacing(stream: _PartialFile, target: Path) -> Iterator[None]:
    partial = Path(stream.name)
    lock = None if _IS_WINDOWS else os.dup(stream.fileno())  # This keeps it past the close.
    try:
        yield
        keep_so_far(stream)
    finally:
        try:
            with suppress(OSError):  # On a full disk, the unfinished rest cannot be flushed.
                stream.close()
            if stream.finished_bytes:
                os.truncate(partial, stream.finished_bytes)
                with suppress(FileNotFoundError):
                    partial.chmod(stat.S_IMODE(target.stat().st_mode))
                partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
            if lock is not None:
                os.close(lock)


def would_replace(stream: TextIO, path: Path) -> bool:
    """Whether this destination has an older file, which stays if nothing is written."""
    return isinstance(stream, _PartialFile) and path.exists()
