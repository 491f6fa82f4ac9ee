"""A filter of system calls, for the ways out that are neither files nor in a namespace."""

import ctypes
import errno
import os
import struct
import sys
from typing import NamedTuple

from queenslab.runners.isolation.libc import call


class _Machine(NamedTuple):
    """A processor's numbers for itself and for its system calls."""

    architecture: int
    socket: int
    keyrings: tuple[int, ...]
    """add_key, request_key and keyctl."""
    ipc: tuple[int, ...]
    """System V's shared memory, semaphores and messages, and POSIX message queues."""


_MACHINES = {
    "x86_64": _Machine(
        architecture=0xC000003E,
        socket=41,
        keyrings=(248, 249, 250),
        ipc=(
            *range(29, 32),  # shmget, shmat, shmctl
            *range(64, 72),  # semget, semop, semctl, shmdt, msgget, msgsnd, msgrcv, msgctl
            220,  # semtimedop
            240,  # mq_open
            241,  # mq_unlink
        ),
    ),
    "aarch64": _Machine(
        architecture=0xC00000B7,
        socket=198,
        keyrings=(217, 218, 219),
        ipc=(
            180,  # mq_open
            181,  # mq_unlink
            *range(186, 198),  # The four calls each of msg, sem and shm.
        ),
    ),
}
_IO_URING_SETUP = 425  # A ring can open sockets without the call `socket`.
_FIRST_X32_CALL = 0x40000000  # From here on, x86-64 has the same calls under other numbers.
_AF_UNIX = 1
_AF_INET = 2
_AF_INET6 = 10
_AF_NETLINK = 16
_PR_SET_SECCOMP = 22
_MODE_FILTER = 2

# The filter is a program in classic BPF, with these instructions.
_LOAD = 0x20
_JUMP_IF_EQUAL = 0x15
_JUMP_IF_AT_LEAST = 0x35
_RETURN = 0x06
# It loads a call's fields from these offsets in `struct seccomp_data`.
_NUMBER = 0
_ARCHITECTURE = 4
_FIRST_ARGUMENT = 16
# It returns one of these verdicts.
_ALLOW = 0x7FFF0000
_FAIL_WITH_ERRNO = 0x50000
_REFUSE = _FAIL_WITH_ERRNO | errno.EACCES


def is_available() -> bool:
    is_32_bit = sys.maxsize < 2**32
    if sys.platform != "linux" or os.uname().machine not in _MACHINES or is_32_bit:
        return False
    try:
        call("prctl", _PR_SET_SECCOMP, _MODE_FILTER, None, 0, 0)
    except OSError as error:
        return error.errno == errno.EFAULT  # It got as far as looking for the filter.
    return False


def restrict(*, has_namespaces: bool) -> None:
    """In namespaces, the Internet's sockets and IPC lead nowhere, and so they are allowed."""
    assert sys.platform == "linux"
    machine = _MACHINES[os.uname().machine]
    refused_calls = [_IO_URING_SETUP, *machine.keyrings]
    allowed_families = [_AF_UNIX]
    if has_namespaces:
        allowed_families += [_AF_INET, _AF_INET6, _AF_NETLINK]
    else:
        refused_calls += machine.ipc

    program = [_instruction(_LOAD, _ARCHITECTURE)]
    program += _return_unless(machine.architecture, _REFUSE)
    program.append(_instruction(_LOAD, _NUMBER))
    program += _return_if(_FIRST_X32_CALL, _REFUSE, comparison=_JUMP_IF_AT_LEAST)
    for number in refused_calls:
        program += _return_if(number, _REFUSE)
    program += _return_unless(machine.socket, _ALLOW)
    # Only `socket` gets this far. Its first argument is the address family.
    program.append(_instruction(_LOAD, _FIRST_ARGUMENT))
    for family in allowed_families:
        program += _return_if(family, _ALLOW)
    program.append(_instruction(_RETURN, _REFUSE))

    code = ctypes.create_string_buffer(b"".join(program))
    header = struct.pack("HP", len(program), ctypes.addressof(code))  # struct sock_fprog
    call("prctl", _PR_SET_SECCOMP, _MODE_FILTER, header, 0, 0)


def _instruction(code: int, value: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, skip_if_true, skip_if_false, value)  # struct sock_filter


def _return_if(value: int, verdict: int, comparison: int = _JUMP_IF_EQUAL) -> list[bytes]:
    """Instructions that end with this verdict if the field that was loaded last has this value."""
    return [_instruction(comparison, value, skip_if_false=1), _instruction(_RETURN, verdict)]


def _return_unless(value: int, verdict: int) -> list[bytes]:
    return [_instruction(_JUMP_IF_EQUAL, value, skip_if_true=1), _instruction(_RETURN, verdict)]
