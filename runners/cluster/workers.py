"""Where work is done: in this process, in several on this machine, or on a cluster."""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from functools import cache, partial
from typing import TypeVar

from queenslab.runners.isolation.calls import sharing_imports, stream, value_of
from queenslab.runners.isolation.child import Child
from queenslab.runners.isolation.events import Emit
from queenslab.runners.isolation.idle import IdleChildren
from queenslab.runners.isolation.watch import cancelled_when

T = TypeVar("T")

_POLL_SECONDS = 0.05
MAX_JOBS = 1024
# Nothing tells a cluster's worker that a campaign is over, so its children end when calls stop.
_idle = IdleChildren[Child](MAX_JOBS, seconds=2.0)
_until_the_child_ends = ExitStack()


class Workers:
    """Does each call at once, in this process."""

    slots = 1
    """How many calls may run at a time."""
    share_a_machine = False

    def submit(self, call: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()
        future.set_result(call())
        return future

    def finished(self, running: Collection[Future[T]]) -> list[Future[T]]:
        """Those that are done, after a short wait. Failures are last, so the rest gets saved."""
        done = wait(running, _POLL_SECONDS, FIRST_COMPLETED).done
        return sorted(done, key=_has_failed)

    def result(self, future: Future[T]) -> T:
        return future.result()

    def call(self, call: Callable[[], T]) -> T:
        future = self.submit(call)
        while not self.finished([future]):
            pass
        return self.result(future)

    def close(self) -> None:
        pass


class LocalWorkers(Workers):
    """Processes, not threads: checking one answer delays no other run, and Ctrl-C ends them all."""

    share_a_machine = True

    def __init__(self, slots: int) -> None:
        self.slots = slots
        self._pool = ThreadPoolExecutor(slots)
        self._closing = threading.Event()

    def submit(self, call: Callable[[], T]) -> Future[T]:
        return self._pool.submit(call_in_child, call, self._closing.is_set)

    def close(self) -> None:
        self._closing.set()
        self._pool.shutdown(cancel_futures=True)
        _idle.dismiss()


def call_in_child(call: Callable[[], T], is_cancelled: Callable[[], bool]) -> T:
    """How every worker makes a call. Cancelling kills the child, and the run that it started."""
    with cancelled_when(is_cancelled):
        events = stream(partial(_in_child, call), idle=_idle)
        value: T = value_of(events, "a worker was lost")
    return value


def _has_failed(future: Future[T]) -> bool:
    return future.cancelled() or future.exception() is not None


def _in_child(call: Callable[[], T], emit: Emit) -> T:
    _share_imports_from_now_on()
    return call()


@cache
def _share_imports_from_now_on() -> None:
    _until_the_child_ends.enter_context(sharing_imports())
