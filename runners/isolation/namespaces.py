"""Gives a process its own files, processes, shared memory and network, as bubblewrap does.

    the process that was started    stays outside, waits for the confined one, and ends as it did
      process 1                     only sleeps. When it ends, the kernel kills all the others
      the confined process          returns from `enter`

All that is written goes to a file system in memory, which ends with the last of them.
"""

import os
import shutil
import signal
import struct
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NoReturn

from queenslab.runners.isolation.libc import call
from queenslab.runners.isolation.process_tree import die_as_fork_did
from queenslab.runners.isolation.reach import DEVICES, SHARED_MEMORY, Reach, is_within

assert sys.platform == "linux"

TEMPORARY = "/tmp"
_FILE_SYSTEM_LIMITS = "size=512m,nr_inodes=100k,mode=755"
_STREAM_LINKS = {
    "/dev/fd": "/proc/self/fd",
    "/dev/stdin": "fd/0",
    "/dev/stdout": "fd/1",
    "/dev/stderr": "fd/2",
}

# The kernel's constants, under their names in C. For unshare(2):
_CLONE_NEWNS = 0x20000
_CLONE_NEWIPC = 0x8000000
_CLONE_NEWUSER = 0x10000000
_CLONE_NEWPID = 0x20000000
_CLONE_NEWNET = 0x40000000
# For mount(2) and umount2(2):
_MS_RDONLY = 1
_MS_NOSUID = 2
_MS_NODEV = 4
_MS_NOEXEC = 8
_MS_BIND = 0x1000
_MS_REC = 0x4000
_MS_PRIVATE = 0x40000
_MNT_DETACH = 2
# The number of mount_setattr(2), and its arguments:
_MOUNT_SETATTR = 442
_AT_FDCWD = -100
_AT_RECURSIVE = 0x8000
_MOUNT_ATTR_RDONLY = 1
# For socket(2), netdevice(7) and prctl(2):
_AF_INET = 2
_SOCK_DGRAM = 2
_SIOCSIFFLAGS = 0x8914
_IFF_UP = 1
_PR_SET_PDEATHSIG = 1


def enter(reach: Reach) -> int:
    """Returns in a new process, with the id that it has outside. No thread may be running."""
    _unshare()
    process_1 = os.fork()
    if process_1 == 0:
        _sleep_as_process_1()
    confined = os.fork()
    if confined != 0:
        _end_with(confined, process_1)
    outside_id = int(os.readlink("/proc/self"))
    _replace_the_root(reach)
    _start_loopback()
    return outside_id


def _unshare() -> None:
    kinds = _CLONE_NEWNS | _CLONE_NEWPID | _CLONE_NEWIPC | _CLONE_NEWNET
    user, group = os.geteuid(), os.getegid()
    try:
        # Root needs no user namespace, and in one could not enter other users' folders.
        call("unshare", kinds)
    except PermissionError:
        call("unshare", kinds | _CLONE_NEWUSER)
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
        Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
    call("mount", None, "/", None, _MS_REC | _MS_PRIVATE, None)  # No mount may show outside.


def _sleep_as_process_1() -> NoReturn:
    call("prctl", _PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # The kernel then clears away ended orphans.
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # From inside, only handled signals reach it.
    while True:
        signal.pause()


def _end_with(confined: int, process_1: int) -> NoReturn:
    _, status = os.waitpid(confined, 0)
    os.kill(process_1, signal.SIGKILL)
    os.waitpid(process_1, 0)
    die_as_fork_did(status)


def _replace_the_root(reach: Reach) -> None:
    """The new root is built on top of `reach.home`, and has a copy of it under the same name."""
    root = reach.home
    os.chdir(reach.home)  # As the current folder, it can still be read once it is covered.
    _mount_memory(root)
    for folder in TEMPORARY, SHARED_MEMORY, "/proc":
        os.makedirs(root + folder)
    shutil.copytree(".", root + reach.home)

    shown = {*reach.readable, *DEVICES} - {"/proc"}
    # An empty file system covers each hidden folder. What is shown inside one goes on top of that.
    shown_in_hidden = {each for each in shown if is_within(each, reach.hidden)}
    _show(root, shown - shown_in_hidden)
    for folder in reach.hidden:
        if os.path.exists(root + folder):
            _mount_memory(root + folder)
    _show(root, shown_in_hidden)
    for link, target in {**reach.links, **_STREAM_LINKS}.items():
        if not os.path.lexists(root + link):
            os.makedirs(os.path.dirname(root + link), exist_ok=True)
            os.symlink(target, root + link)
    # Read-only, because root needs no capability to change the kernel's settings there.
    flags = _MS_RDONLY | _MS_NOSUID | _MS_NODEV | _MS_NOEXEC
    call("mount", "proc", root + "/proc", "proc", flags, None)

    os.chdir(root)
    call("pivot_root", ".", ".")  # This stacks the old root on the new one.
    call("umount2", ".", _MNT_DETACH)
    os.chdir(reach.home)


def _mount_memory(folder: str) -> None:
    call("mount", "tmpfs", folder, "tmpfs", _MS_NOSUID | _MS_NODEV, _FILE_SYSTEM_LIMITS)


def _show(root: str, paths: Iterable[str]) -> None:
    """Mount each read-only, under the same name in the new root."""
    read_only = struct.pack("4Q", _MOUNT_ATTR_RDONLY, 0, 0, 0)  # struct mount_attr
    for path in sorted(paths):  # A folder comes before what is in it.
        target = root + path
        if os.path.isdir(path):
            os.makedirs(target, exist_ok=True)
        elif os.path.exists(target):
            continue
        else:
            os.makedirs(os.path.dirname(target), exist_ok=True)
            os.mknod(target)
        call("mount", path, target, None, _MS_BIND | _MS_REC, None)
        call("syscall", _MOUNT_SETATTR, _AT_FDCWD, target, _AT_RECURSIVE, read_only, len(read_only))


def _start_loopback() -> None:
    """A program's processes may talk to each other through it."""
    handle = call("socket", _AF_INET, _SOCK_DGRAM, 0)
    request = struct.pack("16sH22x", b"lo", _IFF_UP)  # struct ifreq
    call("ioctl", handle, _SIOCSIFFLAGS, request)
    os.close(handle)
