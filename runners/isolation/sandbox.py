"""Keeps this process, and all that it starts, to one folder and off the network.

Linux's Landlock enforces that. Python's audit hooks stop what they can see, on any system, and
also what Landlock leaves open: changes to a file's mode, owner and times.
"""

import ctypes
import os
import struct
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_PR_SET_NO_NEW_PRIVS, _CAPS_V3, _CAP_DAC_OVERRIDE = 38, 0x20080522, 1 << 1
# Landlock's rights to files. A rule for a plain file may hold only those in _OF_A_FILE.
_LIST, _READ, _OF_A_FILE, _MAKE_DEVICE = 0b1000, 0b1101, 0b111 | 1 << 14, 1 << 6 | 1 << 11
_TCP_AND_UDP = 0b1111

_SOFTWARE = "bin", "sbin", "lib", "lib32", "lib64", "libexec", "share", "Lib", "DLLs", "pyvenv.cfg"
_SYSTEM = "/proc", "/sys", "/etc/ld.so.cache", "/etc/localtime", "/etc/fonts", "/etc/passwd"
_DEVICES = os.devnull, "/dev/zero", "/dev/random", "/dev/urandom"
_SEMAPHORES = "/dev/shm"  # Without it, multiprocessing fails.

_LISTING = {"os.listdir", "os.scandir"}
_CHANGING = {
    *("os.remove", "os.rmdir", "os.mkdir", "os.rename", "os.link", "os.symlink", "os.truncate"),
    *("os.chmod", "os.chown", "os.utime", "os.setxattr", "os.removexattr", "sqlite3.connect"),
}
_NETWORK = {"connect", "bind", "sendto", "sendmsg", "getaddrinfo", "gethostbyname"}
_STARTING = {
    "subprocess.Popen",
    "os.system",
    "os.exec",
    "os.spawn",
    "os.posix_spawn",
    "os.startfile",
}


def shortfall() -> str | None:
    """What the kernel here does not enforce."""
    files, network, _ = _known_rights()
    if not files:
        return "files or the network"
    return None if network & _TCP_AND_UDP == _TCP_AND_UDP else "UDP" if network else "the network"


def confine(home: Path, hidden: Sequence[Path], programs: Sequence[str]) -> None:
    """Besides `home`, only installed software may be read, and none of that which is `hidden`.

    Call it before any thread starts. `programs` may be started even where nothing can confine them.
    """
    prefixes = {"/", "/usr", "/usr/local", sys.prefix, sys.base_prefix}
    prefixes |= {str(Path(each).resolve().parents[1]) for each in programs}
    places = [Path(prefix, name) for prefix in prefixes for name in _SOFTWARE]
    places += [
        Path(each) for each in (*sys.path, *_SYSTEM) if each.endswith(("-packages", *_SYSTEM))
    ]
    readable = [each.resolve() for each in places if each.exists()]
    writable = [home.resolve(), *map(Path, _DEVICES)]
    sys.path[:] = [each for each in sys.path if _is_within(each, readable)]
    is_enforced = _landlock(readable, [*writable, Path(_SEMAPHORES)], hidden)
    readable += writable
    trusted = tuple(Path(each).stem for each in programs)

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" or event in _LISTING or event in _CHANGING:
            writes = arguments[2] & (os.O_WRONLY | os.O_RDWR) if event == "open" else False
            allowed = writable if writes or event in _CHANGING else readable
            for path in (each for each in arguments[:2] if isinstance(each, str | bytes | Path)):
                is_hidden = _is_within(path, hidden) or os.fsdecode(path).endswith("/environ")
                if is_hidden or not _is_within(path, allowed):
                    raise PermissionError(f"a submission has only its own files, not {path!s}")
                if event == "open":  # Its second argument is the mode.
                    break
        elif event.startswith("socket.") and event.removeprefix("socket.") in _NETWORK:
            raise PermissionError("a submission may not use the network")
        elif event in _STARTING and not is_enforced:
            command = str(arguments[1]).lstrip("['") if event == "subprocess.Popen" else ""
            if not command.startswith(trusted):
                raise PermissionError("on this system a submission may not start programs")

    sys.addaudithook(audit)


def _is_within(path: str | bytes | Path, folders: Iterable[Path]) -> bool:
    real = os.path.join(os.path.realpath(os.fsdecode(path)), "")
    return any(real.startswith(f"{each}{os.sep}") for each in folders)


def _call(number: int, *arguments: Any) -> int:
    words = (ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)
    return int(ctypes.CDLL(None).syscall(number, *words)) if sys.platform == "linux" else -1


def _known_rights() -> list[int]:
    """To files, to the network, and to signal or call other processes. Each kernel adds more."""
    rights = [0, 0, 0]
    for kind in range(3):
        while True:
            more = [*rights[:kind], 2 * rights[kind] + 1, *rights[kind + 1 :]]
            if (ruleset := _call(_CREATE_RULESET, struct.pack("3Q", *more), 24, 0)) < 0:
                break
            os.close(ruleset)
            rights = more
    return rights


def _landlock(readable: Iterable[Path], writable: Iterable[Path], hidden: Sequence[Path]) -> bool:
    """Every right that the kernel knows is denied, but for those granted here."""
    if not (known := _known_rights())[0] or sys.platform != "linux":
        return False
    ruleset = _call(_CREATE_RULESET, struct.pack("3Q", *known), 24, 0)

    def grant(path: Path, rights: int) -> None:
        if any(path in each.parents for each in hidden):  # A right would pass down to it.
            for inner in path.iterdir():
                if not (inner.is_symlink() or inner in hidden):
                    grant(inner, rights)
            rights = _LIST
        with suppress(OSError):
            descriptor = os.open(path, os.O_PATH)
            rights &= known[0] if path.is_dir() else known[0] & _OF_A_FILE
            _call(_ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, descriptor), 0)
            os.close(descriptor)

    for path in readable:
        grant(path, _READ)
    for path in writable:
        grant(path, ~_MAKE_DEVICE)
    libc = ctypes.CDLL(None)
    libc.prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    # Root's capabilities would let it read other processes' variables. It may need one for files.
    for kept in _CAP_DAC_OVERRIDE, 0:
        if not libc.capset(struct.pack("Ii", _CAPS_V3, 0), struct.pack("2I16x", kept, kept)):
            break
    if _call(_RESTRICT_SELF, ruleset, 0):
        raise OSError("Landlock refused to confine the process")
    os.close(ruleset)
    return True
