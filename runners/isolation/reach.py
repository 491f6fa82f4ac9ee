"""Which files a confined process may read and write."""

import fnmatch
import os
import shutil
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

DEVICES = os.devnull, "/dev/zero", "/dev/random", "/dev/urandom"
SHARED_MEMORY = "/dev/shm"
"""Semaphores are kept there too, so `multiprocessing` needs it."""

# What an installation keeps under its prefix. A prefix may be a home folder, so not all is taken.
_UNDER_A_PREFIX = {
    *("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share/minizinc"),
    *("Lib", "DLLs", "Scripts", "pyvenv.cfg", "conf", "release"),
}
_SYSTEM = "/proc", "/sys", "/nix/store", "/gnu/store"
_SETTINGS = (
    *("ld.so.*", "alternatives", "localtime", "timezone", "passwd", "group", "nsswitch.conf"),
    *("fonts", "python3*", "java*", "crypto-policies"),
)


class Reach(NamedTuple):
    """What a confined process may use.

    The paths are real ones. They are strings because each student waits for hundreds of them, and
    `Path` is slow.
    """

    home: str
    """The one folder that may be written."""
    readable: Collection[str]
    hidden: Collection[str] = ()
    """Folders in which nothing may be read but what `readable` lists inside them."""
    links: Mapping[str, str] = {}
    """The symbolic links through which programs name what is readable, and their targets."""


def reach_of(home: Path, readable: Iterable[str], hidden: Iterable[Path]) -> Reach:
    """With these paths made real, and without the readable ones that do not exist."""
    links: dict[str, str] = {}

    @cache
    def follow(path: str) -> str:
        """As `os.path.realpath`, but noting each link on the way."""
        folder, name = os.path.split(path)
        if folder == path:
            return path
        step = os.path.normpath(os.path.join(follow(folder), name))
        if not os.path.islink(step):
            return step
        links[step] = os.readlink(step)
        return follow(os.path.join(os.path.dirname(step), links[step]))

    # Windows has other kinds of link, which `follow` does not know.
    real = os.path.realpath if sys.platform == "win32" else follow
    found = {real(each) for each in readable if os.path.exists(each)}
    return Reach(os.path.realpath(home), found, [os.path.realpath(x) for x in hidden], links)


def is_within(path: str, folders: Iterable[str]) -> bool:
    return (path + os.sep).startswith(tuple(folder + os.sep for folder in folders))


def installed_software(programs: Iterable[str]) -> Iterator[str]:
    """The paths that may hold the system's software, this Python, and these programs."""
    found = [os.path.abspath(path) for path in map(shutil.which, programs) if path]
    yield from (*found, *_SYSTEM, *_matches("/etc", _SETTINGS))
    yield from (each for each in sys.path if each.endswith("-packages"))
    prefixes = {"/", "/usr", "/usr/local", sys.prefix, sys.base_prefix}
    # `share` is not taken under a program's own prefix, where it could be ~/.local/share.
    yield from (os.path.join(prefix, "share") for prefix in prefixes)
    prefixes |= {str(Path(program).resolve().parent.parent) for program in found}
    for prefix in prefixes:
        yield from (os.path.join(prefix, name) for name in _UNDER_A_PREFIX)
        yield from _matches(prefix, ["*-linux-gnu"])  # A compiler's headers and libraries.
    for folder in os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep):
        if os.path.isabs(folder):  # Not all of it, since people put their home on this path.
            yield from _matches(folder, ["*.so", "*.so.*"])


def _matches(folder: str, patterns: Iterable[str]) -> Iterator[str]:
    with suppress(OSError):
        names = os.listdir(folder)
        for pattern in patterns:
            yield from (os.path.join(folder, name) for name in fnmatch.filter(names, pattern))
