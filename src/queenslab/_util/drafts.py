"""A file is written as a hidden draft beside its place, and takes that place in one step."""

import io
import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_DRAFT = ".queenslab-{}.partial"
_IS_WINDOWS = sys.platform == "win32"
_WINDOWS_LOCKED_BYTE = 2**31 - 2  # Windows also bars readers from a locked byte.


class Draft(io.TextIOWrapper):
    finished_bytes = 0
    """Only so many are saved. With none, there is no file."""
    is_partial = False
    """Whether the work was cut short."""
    is_set_aside = False
    """Whether it went beside an older file for that reason."""

    def keep_so_far(self) -> None:
        self.flush()
        self.finished_bytes = self.tell()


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


def new_draft(folder: Path) -> Draft:
    """Its writer holds a lock on it, so such a file without one was left by a kill, and goes."""
    for left in folder.glob(_DRAFT.format("*")):
        with suppress(OSError):
            _remove_unless_open(left)
    while True:
        file = (folder / _DRAFT.format(os.urandom(12).hex())).open("xb")
        with suppress(OSError):  # Where the file system has no locks, nothing is removed either.
            is_ours = _IS_WINDOWS or (try_lock(file.fileno()) and os.path.exists(file.name))
            if not is_ours:
                file.close()  # Another writer has just taken it for a leftover.
                continue
        return Draft(file, "utf-8", "replace")


def _remove_unless_open(path: Path) -> None:
    if _IS_WINDOWS:  # It refuses by itself.
        path.unlink()
    elif path.is_file():
        with path.open("r+b") as file:
            if try_lock(file.fileno()):
                path.unlink()


@contextmanager
def saved_at_the_end(draft: Draft, choose_place: Callable[[], Path]) -> Iterator[None]:
    """Save all of it, or after an exception what was finished."""
    path = Path(draft.name)
    lock = None if _IS_WINDOWS else os.dup(draft.fileno())  # This keeps it past the close.
    try:
        yield
        draft.keep_so_far()
    except BaseException:
        draft.is_partial = True
        raise
    finally:
        try:
            with suppress(OSError):  # On a full disk, the unfinished rest cannot be flushed.
                draft.close()
            if draft.finished_bytes:
                os.truncate(path, draft.finished_bytes)
                place = choose_place()
                with suppress(FileNotFoundError):
                    path.chmod(stat.S_IMODE(place.stat().st_mode))
                path.replace(place)
        finally:
            path.unlink(missing_ok=True)
            if lock is not None:
                os.close(lock)
