"""Where work is done: in this process, in several on this machine, or on a cluster."""

from __future__ import annotations

import contextlib
import os
import pickle
import sys
import threading
from collections.abc import Callable, Collection
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

from queenslab.errors import IncompleteError
from queenslab.runners.isolation.child import Child

T = TypeVar("T")

_POLL_SECONDS = 0.05


class Workers:
    """Does each call at once, in this process. Use in a `with` block."""

    slots = 1
    """How many calls may be going at a time."""
    share_a_machine = False

    def submit(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        future: Future[T] = Future()
        future.set_result(function(*arguments))
        return future

    def finished(self, going: Collection[Future[T]]) -> list[Future[T]]:
        """Those that are done, after a short wait. Failures are last, so the rest gets saved."""
        done = wait(going, _POLL_SECONDS, FIRST_COMPLETED).done
        return sorted(done, key=lambda future: future.cancelled() or bool(future.exception()))

    def result(self, future: Future[T]) -> T:
        return future.result()

    def close(self) -> None:
        pass

    def __enter__(self) -> Workers:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


class LocalWorkers(Workers):
    """Processes, not threads: checking one answer delays no other run, and Ctrl-C ends them all."""

    share_a_machine = True

    def __init__(self, slots: int) -> None:
        self.slots = slots
        self._pool = ThreadPoolExecutor(slots)
        self._own = threading.local()
        self._children: list[Child] = []
        self._closing = threading.Event()

    def submit(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        return self._pool.submit(self._call, function, arguments)

    def close(self) -> None:
        self._closing.set()
        self._pool.shutdown(cancel_futures=True)
        for child in self._children:
            child.kill()

    def _call(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        if not hasattr(self._own, "child"):
            self._own.child = Child(__name__)
            self._children.append(self._own.child)
        child = self._own.child
        child.send((function, arguments))
        while not self._closing.is_set():
            try:
                answer = child.receive(_POLL_SECONDS)
            except EOFError:
                raise IncompleteError(f"a worker was lost: {child.cause_of_death()}") from None
            if isinstance(answer, Exception):
                raise answer
            if answer is not None:
                return answer
        raise IncompleteError("the campaign was stopped")


def main(lifeline: int) -> None:
    """One of the `LocalWorkers`. It ends when its input closes, and takes its run with it."""

    def answer(function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        try:
            value = function(*arguments)
        except Exception as error:
            value = error
        pickle.dump(value, sys.stdout.buffer)
        sys.stdout.buffer.flush()

    with contextlib.suppress(EOFError, pickle.UnpicklingError):
        while True:
            threading.Thread(target=answer, args=pickle.load(sys.stdin.buffer), daemon=True).start()
    os._exit(0)
