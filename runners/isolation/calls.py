"""The one way to run a call under limits: in a child process, which can always be killed."""

from __future__ import annotations

import atexit
from collections.abc import Generator, Sequence
from contextlib import closing
from threading import Lock
from typing import Any

from queenslab.core.answers import Outcome
from queenslab.errors import IncompleteError
from queenslab.runners.isolation.child import Child
from queenslab.runners.isolation.events import Call, Emit, Ending, ignore
from queenslab.runners.isolation.limits import NO_LIMITS, Limits
from queenslab.runners.isolation.watch import watch

_MAX_IDLE_MB = 400
_idle: list[Child] = []
"""At most one child, kept between calls so that a loop pays for a solver's import only once."""
_idle_lock = Lock()


def stream(
    call: Call,
    limits: Limits = NO_LIMITS,
    *,
    imports: Sequence[str] = (),
    fresh: bool = False,
    foreign: bool = False,
) -> Generator[Any]:
    """The call's events as they happen, and then its `Ending`. Closing this kills the child.

    `imports` are made before the clock starts. Timings that will be compared need a `fresh` child.
    `foreign` says that the call runs code that is not ours.
    """
    is_shared = not (fresh or foreign or limits.memory_mb)
    child = _take_idle() if is_shared else Child(foreign=foreign)
    ending = None
    try:
        for event in watch(child, call, limits, imports):
            if type(event) is Ending:
                ending = event  # Held back until the child is dealt with.
            else:
                yield event
    finally:
        if is_shared and ending and ending.outcome is Outcome.FINISHED:
            _keep_idle(child)
        else:
            child.kill()
    yield ending


def drain(events: Generator[Any], emit: Emit = ignore) -> Any:
    """Hand a stream's events to `emit`, and return the last, which says how it ended."""
    with closing(events):
        for event in events:
            emit(event)
    return event


def value_of(events: Generator[Any], failure: str, emit: Emit = ignore) -> Any:
    """What a streamed call returned. Otherwise an error, which starts with `failure` if need be."""
    ending: Ending = drain(events, emit)
    if ending.raised:
        raise ending.raised(ending.reason)
    if ending.outcome is not Outcome.FINISHED:
        raise IncompleteError(f"{failure}: {ending.reason}")
    return ending.value


def start_early(*imports: str) -> None:
    """Have a child start up and make these imports, while this process does something else."""
    child = _take_idle()
    child.send((imports, None, 0))
    with _idle_lock:
        _idle.append(child)


@atexit.register
def dismiss_idle() -> None:
    with _idle_lock:
        while _idle:
            _idle.pop().kill()


def _take_idle() -> Child:
    with _idle_lock:
        if _idle and _idle[-1].is_usable():
            return _idle.pop()
    dismiss_idle()
    return Child()


def _keep_idle(child: Child) -> None:
    with _idle_lock:
        if not _idle and child.tree.memory_mb() < _MAX_IDLE_MB:
            return _idle.append(child)
    return child.kill()
