"""Linux's Landlock, with which a process gives up rights for itself and all that it starts."""

import os
import struct
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from queenslab.runners.isolation.libc import call
from queenslab.runners.isolation.reach import Reach

# The numbers of the system calls.
_CREATE_RULESET = 444
_ADD_RULE = 445
_RESTRICT_SELF = 446

# From <linux/landlock.h>: the kind of rule, the rights to files, and a scope.
_PATH_BENEATH = 1
_EXECUTE = 1 << 0
_WRITE_FILE = 1 << 1
_READ_FILE = 1 << 2
_READ_DIR = 1 << 3
_MAKE_CHAR = 1 << 6
_MAKE_BLOCK = 1 << 11
_TRUNCATE = 1 << 14
_RESOLVE_UNIX = 1 << 16
_SCOPE_SIGNAL = 1 << 1

_RIGHTS_OF_A_FILE = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
"""The others make sense only for a folder."""
_ALL_BUT_MAKING_DEVICES = ~(_MAKE_CHAR | _MAKE_BLOCK)


class Rights(NamedTuple):
    """Those that Landlock can take away, as bits. Each version of the kernel adds some."""

    files: int = 0
    network: int = 0
    scopes: int = 0

    @property
    def covers_truncating(self) -> bool:
        return bool(self.files & _TRUNCATE)

    @property
    def covers_local_sockets(self) -> bool:
        return bool(self.files & _RESOLVE_UNIX)

    @property
    def covers_signals(self) -> bool:
        return bool(self.scopes & _SCOPE_SIGNAL)


def known_rights() -> Rights:
    """Found by asking for one bit more until the kernel refuses."""
    rights = Rights()
    if sys.platform == "linux":
        for kind in Rights._fields:
            with suppress(OSError):
                while True:
                    one_bit_more = (getattr(rights, kind) << 1) | 1
                    more = rights._replace(**{kind: one_bit_more})
                    os.close(_new_ruleset(more))
                    rights = more
    return rights


def restrict(rights: Rights, reach: Reach, writable: Iterable[str]) -> None:
    """Give up these rights, but for reading what is in reach and using what is `writable`."""
    ruleset = _new_ruleset(rights)
    above_hidden = {str(folder) for each in reach.hidden for folder in Path(each).parents}

    def grant(path: str, granted: int) -> None:
        assert sys.platform == "linux"
        if not os.path.isdir(path):
            granted &= _RIGHTS_OF_A_FILE
        with suppress(FileNotFoundError, PermissionError):
            descriptor = os.open(path, os.O_PATH)
            rule = struct.pack("=Qi", granted & rights.files, descriptor)  # path_beneath_attr
            call("syscall", _ADD_RULE, ruleset, _PATH_BENEATH, rule, 0)
            os.close(descriptor)

    def grant_reading(path: str) -> None:
        if path in above_hidden:  # A right to read here would pass down to what is hidden.
            grant(path, _READ_DIR)
            for inner in Path(path).iterdir():
                if not inner.is_symlink():
                    grant_reading(str(inner))
        elif path not in reach.hidden:
            grant(path, _EXECUTE | _READ_FILE | _READ_DIR)

    for path in reach.readable:
        grant_reading(path)
    for path in reach.hidden:
        grant(path, _READ_DIR)  # Python lists a folder to import from it.
    for path in writable:
        grant(path, _ALL_BUT_MAKING_DEVICES)
    call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _new_ruleset(rights: Rights) -> int:
    attributes = struct.pack("3Q", *rights)
    return call("syscall", _CREATE_RULESET, attributes, len(attributes), 0)
