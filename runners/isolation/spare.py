"""One idle child, kept between calls so that a loop pays for a solver's import only once."""

import atexit
import os
from collections.abc import Callable
from threading import Lock

from queenslab.runners.isolation.child import Child


class Spare:
    def __init__(self, new_child: Callable[[], Child], max_idle_mb: float) -> None:
        self._new_child, self._max_idle_mb = new_child, max_idle_mb
        self._idle: Child | None = None
        self._lock = Lock()
        atexit.register(self._dismiss)

    def take(self) -> Child:
        with self._lock:
            child, self._idle = self._idle, None
        if child and child.owner == os.getpid() and child.is_alive():
            return child
        if child:
            child.kill()
        return self._new_child()

    def keep(self, child: Child) -> None:
        with self._lock:
            if self._idle is None and child.memory_mb() < self._max_idle_mb:
                self._idle = child
                return
        child.kill()

    def _dismiss(self) -> None:
        if self._idle:
            self._idle.kill()


spare_worker = Spare(Child, max_idle_mb=400)
"""For models' jobs."""
