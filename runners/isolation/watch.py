"""Follows one call in a child, and enforces its limits."""

from __future__ import annotations

import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import cache
from typing import Any

from queenslab.core.answers import Outcome
from queenslab.core.names import names_base
from queenslab.errors import IncompleteError
from queenslab.runners.isolation.child import Child
from queenslab.runners.isolation.events import Call, Compiling, Ending, Phase, Request
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.isolation.stopwatch import TIMED, Stopwatch

_POLL_SECONDS = 0.02
_DESCENDANT_POLL_SECONDS = 0.2
# Loading is off the clock, yet must end. A first run compiles; a user's file may loop forever.
_LOAD_SECONDS = 300.0
_FOREIGN_LOAD_SECONDS = 5.0
_cancellation: ContextVar[Callable[[], bool]] = ContextVar("cancellation", default=lambda: False)


@contextmanager
def cancelled_when(is_cancelled: Callable[[], bool]) -> Iterator[None]:
    """Within this block and thread, every call in a child then ends with IncompleteError."""
    token = _cancellation.set(is_cancelled)
    try:
        yield
    finally:
        _cancellation.reset(token)


def watch(
    child: Child,
    call: Call,
    limits: Limits,
    imports: Sequence[str] = (),
) -> Generator[Any]:
    """The call's events, and then its `Ending`. Unless it finished, kill the child."""
    meter = _Meter(child, limits)
    child.send(Request(imports, call, names_base.get()))
    is_cancelled = _cancellation.get()
    poll_due = time.monotonic()
    while not is_cancelled():
        try:
            batch = child.receive(max(0.0, poll_due - time.monotonic()))
        except EOFError:
            ending = meter.cut_short(Outcome.ERROR)  # First, since finding the cause takes time.
            yield ending._replace(reason=child.cause_of_death())
            return
        for event in batch or ():
            if type(event) is Ending:
                yield meter.ended(event)
                return
            if type(event) is Compiling:
                _announce(event.model)
                continue
            if type(event) is Phase:
                meter.switch(event.name)
            yield event
        if time.monotonic() < poll_due:
            continue
        poll_due = time.monotonic() + _POLL_SECONDS
        broken = meter.broken_limit()
        # A slow reader must not turn a call that ended in time into a time-out.
        if broken and not any(type(batch[-1]) is Ending for batch in child.unread()):
            yield meter.cut_short(*broken)
            return
    raise IncompleteError("the work was cancelled")


@cache
def _announce(model: str) -> None:
    from logging import getLogger

    getLogger("queenslab").warning("compiling %s for this machine, once: a few seconds", model)


class _Meter:
    """What the parent measures of a call, which is all there is if the child must be killed."""

    def __init__(self, child: Child, limits: Limits) -> None:
        self._tree, self._limits = child.tree, limits
        self._load_seconds = _FOREIGN_LOAD_SECONDS if child.foreign else _LOAD_SECONDS
        self._stopwatch = Stopwatch()
        self._own_cpu = self._others_cpu = self._peak_mb = 0.0
        self._descendants_due = time.monotonic() + _DESCENDANT_POLL_SECONDS

    def switch(self, phase: str) -> None:
        """The CPU time is the sum of the readings where the clock stops, less where it starts."""
        was_timed = self._stopwatch.phase in TIMED
        is_timed = phase in TIMED
        if is_timed and not was_timed:
            own, others = self._tree.cpu_seconds()
            self._own_cpu -= own
            self._others_cpu -= others
        elif was_timed and not is_timed:
            own, others = self._tree.cpu_seconds()
            self._own_cpu += own
            self._others_cpu += others
        self._stopwatch.switch(phase)

    def broken_limit(self, seconds: float | None = None) -> tuple[Outcome, str] | None:
        """`seconds` is the child's own account, which is better than ours once it has ended."""
        has_ended = seconds is not None
        descendants = has_ended or time.monotonic() > self._descendants_due
        if descendants:
            self._descendants_due = time.monotonic() + _DESCENDANT_POLL_SECONDS
        self._peak_mb = max(self._peak_mb, self._tree.memory_mb(descendants=descendants))
        limits = self._limits
        if seconds is None:
            seconds = self._stopwatch.read().total
        if limits.memory_mb and self._peak_mb > limits.memory_mb:
            return Outcome.MEMORY, f"passed the memory limit of {limits.memory_mb:g} MB"
        if limits.seconds and seconds > limits.seconds:
            return Outcome.TIMEOUT, f"passed the time limit of {limits.seconds:g} s"
        spent = self._stopwatch.spent
        # Work off the clock may take its own allowance, and then the time limit on top.
        overrun = max(spent("load") - self._load_seconds, spent("aside") - _LOAD_SECONDS)
        if limits.seconds and overrun > limits.seconds:
            return Outcome.TIMEOUT, f"passed the time limit of {limits.seconds:g} s while loading"
        return None

    def ended(self, ending: Ending) -> Ending:
        self.switch("load")
        self._peak_mb = max(self._peak_mb, ending.peak_memory_mb)
        # A limit broken between two polls is broken all the same.
        if broken := self.broken_limit(ending.seconds.total):
            outcome, reason = broken
            ending = ending._replace(outcome=outcome, value=None, reason=reason)
        seconds = replace(ending.seconds, cpu=max(0.0, ending.seconds.cpu + self._others_cpu))
        return ending._replace(seconds=seconds, peak_memory_mb=round(self._peak_mb, 1))

    def cut_short(self, outcome: Outcome, reason: str | None = None) -> Ending:
        self.switch("load")
        seconds = replace(self._stopwatch.read(), cpu=max(0.0, self._own_cpu + self._others_cpu))
        peak_mb = round(self._peak_mb, 1)
        return Ending(outcome, reason=reason, seconds=seconds, peak_memory_mb=peak_mb)
