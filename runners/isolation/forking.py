"""A template process: makes its imports once, and then forks a worker for each call.

The template never reads a call, so every fork starts from the same state. The forks use its pipes,
one at a time. One that dies may leave half a message there, so the template then dies as it did,
and to the parent the two look like a single child.
"""

import mmap
import os
import pickle
import resource
import select
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import BinaryIO

from queenslab.models.tuned.compiled import on_compiling
from queenslab.runners.isolation import pages, worker
from queenslab.runners.isolation.events import (
    NEW_OUTPUT,
    Compiling,
    Started,
    Waiting,
    settle_imports,
)
from queenslab.runners.isolation.process_tree import adopt_orphans, die_as_fork_did

_STANDARD_ERROR = 2


def main() -> None:
    inbox, replies = worker.take_pipes()
    adopt_orphans()
    # Unbuffered, because the first call follows, and that is for a fork to read.
    with open(inbox.fileno(), "rb", buffering=0, closefd=False) as unbuffered:
        imports = pickle.load(unbuffered)
    if _import_all(imports, replies) and _is_fit_to_fork():
        _fork_for_each_call(inbox, replies)
    else:
        _work(inbox, replies)


def _import_all(imports: Sequence[str], replies: BinaryIO) -> bool:
    on_compiling.append(lambda model: _send(replies, Compiling(model)))
    try:
        for module in imports:
            import_module(module)
    except Exception:
        return False  # If the call needs that module, it will meet the error too, and report it.
    finally:
        on_compiling.pop()
    settle_imports()
    return True


def _is_fit_to_fork() -> bool:
    has_threads = len(os.listdir("/proc/self/task")) > 1  # A fork would lack them.
    has_compiled = "numba" in sys.modules  # The compiler would count in every run's memory.
    return pages.can_fetch() and not has_threads and not has_compiled


def _fork_for_each_call(inbox: BinaryIO, replies: BinaryIO) -> None:
    resident = pages.resident()
    # A byte that is shared with the forks. An exit code would not do: it could be the model's own.
    is_dismissed = mmap.mmap(-1, 1)
    while True:
        _send(replies, Waiting())
        select.select([inbox], [], [])
        is_dismissed[0] = False
        # The forks share this setting, and a model may have changed it.
        os.set_blocking(_STANDARD_ERROR, True)
        os.write(_STANDARD_ERROR, NEW_OUTPUT)
        fork = os.fork()
        if fork == 0:
            pages.fetch(resident)
            _work(inbox, replies)
            is_dismissed[0] = True
            os._exit(0)
        _, status = os.waitpid(fork, 0)
        if not is_dismissed[0]:
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # Only the fork's dump is of use.
            die_as_fork_did(status)


def _work(inbox: BinaryIO, replies: BinaryIO) -> None:
    _send(replies, Started(os.getpid()))
    worker.serve(inbox, replies)


def _send(replies: BinaryIO, event: object) -> None:
    pickle.dump([event], replies)
    replies.flush()
