"""Keeps this process, and all that it starts, to one folder and away from everything else.

Namespaces do nearly all of that, with Landlock and a filter of system calls behind them. Without
namespaces those two do what they can, and Python's audit hook covers some of the rest.
"""

import os
import struct
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from queenslab.runners.isolation import landlock, seccomp
from queenslab.runners.isolation.audit_hook import Policy
from queenslab.runners.isolation.libc import call
from queenslab.runners.isolation.reach import (
    DEVICES,
    SHARED_MEMORY,
    installed_software,
    is_within,
    reach_of,
)

PROGRAMS = "cc", "c++", "gcc", "g++", "clang", "clang++", "javac", "java", "minizinc"
"""Besides Python and what is in its own folder, a confined process can always start these."""
# For prctl(2) and capset(2).
_PR_SET_NO_NEW_PRIVS = 38
_CAPABILITIES_V3 = 0x20080522
_CAP_DAC_OVERRIDE = 1 << 1


class Protection(NamedTuple):
    """What a system's kernel offers."""

    has_namespaces: bool
    landlock_rights: landlock.Rights
    has_seccomp: bool

    def gaps(self) -> list[str]:
        """What a confined process can still do. Each continues "It could"."""
        gaps = []
        rights = self.landlock_rights
        if not self.has_namespaces:
            if not rights.files:
                gaps.append("read and change your files")
            elif not rights.covers_truncating:
                gaps.append("empty your files, or change their modes and times")
            else:
                gaps.append("change the modes and times of your files")
            if not self.has_seccomp:
                gaps.append("use the network")
            if not rights.covers_local_sockets:
                gaps.append("talk to this machine's services")
            if not rights.covers_signals:
                gaps.append("send signals to your other programs")
            gaps.append("leave shared memory or a process behind for the next student")
        elif not self.has_seccomp:
            gaps.append("use your keyrings, and sockets to a virtual machine's host")
        return gaps


def confine(
    home: Path, protection: Protection, hidden: Sequence[Path] = (), shown: Iterable[str] = ()
) -> int:
    """Besides `home`, only installed software may be read: what is `shown`, and nothing `hidden`.

    Call it before any thread starts. It may return in a new process, and gives the id by which
    that is known outside.
    """
    programs = sys.executable, *PROGRAMS
    reach = reach_of(home, [*installed_software(programs), *shown], hidden)
    writable = [reach.home, SHARED_MEMORY, *DEVICES]
    sys.path[:] = [each for each in sys.path if is_within(os.path.realpath(each), reach.readable)]
    os.environ |= dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TMP", "TEMP"), reach.home)
    os.chdir(reach.home)
    process_id = os.getpid()
    rights = protection.landlock_rights
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # The system would keep a crash's dump.

    if sys.platform == "linux" and protection.has_namespaces:
        from queenslab.runners.isolation import namespaces

        process_id = namespaces.enter(reach)
        # The hidden folders now hold only what is shown. The network and /tmp are its own.
        reach = reach._replace(readable=[*reach.readable, *reach.hidden], hidden=())
        rights = rights._replace(network=0)
        writable.append(namespaces.TEMPORARY)
    else:
        Policy(
            writable=writable,
            readable=list(reach.readable),
            hidden=list(reach.hidden),
            programs=[Path(each).name.lower().removesuffix(".exe") for each in programs],
            has_landlock=bool(rights.files),
        ).install(os.path.join(reach.home, "site"))

    if sys.platform == "linux":
        _drop_privileges(protection.has_namespaces)
    if rights.files:
        landlock.restrict(rights, reach, writable)
    if protection.has_seccomp:
        seccomp.restrict(has_namespaces=protection.has_namespaces)
    return process_id


def _drop_privileges(has_namespaces: bool) -> None:
    """For good: no program that it starts gets them back."""

    def keep_only(capabilities: int) -> None:
        header = struct.pack("Ii", _CAPABILITIES_V3, 0)
        # The effective and the permitted ones. None is inheritable, and the upper 32 are all off.
        call("capset", header, struct.pack("2I16x", capabilities, capabilities))

    call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    if not has_namespaces:
        with suppress(PermissionError):  # Root may need this to reach a user's own Python.
            keep_only(_CAP_DAC_OVERRIDE)
            return
    keep_only(0)
