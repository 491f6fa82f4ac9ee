"""Stops a run's clock for work that is not the model's search, such as Numba's compiling."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from queenslab.runners.isolation.events import Emit, Phase


class Clock:
    """An `Emit` that remembers the phase, so that it can leave that and come back to it."""

    def __init__(self, emit: Emit) -> None:
        self._emit = emit
        self._phase = Phase("load")
        sys.meta_path.insert(0, _NumbaWatcher(self))

    def __call__(self, event: object) -> None:
        if type(event) is Phase:
            self._phase = event
        self._emit(event)

    @contextmanager
    def stopped(self) -> Iterator[None]:
        phase = self._phase
        if phase.name == "aside":
            yield
            return
        self(Phase("aside"))
        try:
            yield
        finally:
            self(phase)


class _NumbaWatcher:
    """Stops the clock while Numba compiles a user's function.

    Importing Numba is slow, so this waits until the user's code does it. To notice that, it is
    among the finders of modules, which Python asks at each import. It finds none.
    """

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._is_listening = False
        self._depth = 0
        """Numba takes its compiler's lock again at each inner step."""
        self._stop = ExitStack()

    def find_spec(self, *wanted: Any, **more: Any) -> None:
        events: Any = sys.modules.get("numba.core.event")
        if not self._is_listening and hasattr(events, "register"):
            self._is_listening = True
            methods = {"on_start": self._on_start, "on_end": self._on_end}
            listener_class = type("Listener", (events.Listener,), methods)
            events.register("numba:compiler_lock", listener_class())

    def _on_start(self, event: object) -> None:
        self._depth += 1
        if self._depth == 1:
            self._stop.enter_context(self._clock.stopped())

    def _on_end(self, event: object) -> None:
        self._depth -= 1
        if self._depth == 0:
            self._stop.close()
