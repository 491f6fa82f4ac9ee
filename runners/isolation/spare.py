"""One idle child, kept between calls so that a loop pays for a solver's import only once."""

import atexit
import os
from threading import Lock

from queenslab.runners.isolation.child import Child

_MAX_IDLE_MB = 400
_idle: list[Child] = []
_lock = Lock()


def take() -> Child:
    with _lock:
        child = _idle.pop() if _idle else None
    if child and child.owner == os.getpid() and child.is_alive():
        return child
    if child:
        child.kill()
    return Child()


def keep(child: Child) -> None:
    with _lock:
        if not _idle and child.memory_mb() < _MAX_IDLE_MB:
            _idle.append(child)
            return
    child.kill()


@atexit.register
def _dismiss() -> None:
    for child in _idle:
        child.kill()
