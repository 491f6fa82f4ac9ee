"""The child process: reads pickled jobs from standard input, and writes back batches of events."""

from __future__ import annotations

import contextlib
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from queenslab.errors import UnsupportedError
from queenslab.results import Outcome, Seconds, Status
from queenslab.runners.isolation.stopwatch import Stopwatch
from queenslab.runners.tasks.jobs import Answer, Found, Job, Phase, Tally, UnitDone
from queenslab.runners.tasks.perform import perform

_BATCH_EVENTS = 1024
_BATCH_SECONDS = 0.05

Performer = Callable[[Job, Callable[[Any], None], float | None], Answer]
"""Takes a job, a way to send events, and the memory limit."""


class Ended(NamedTuple):
    """The last message of a job."""

    outcome: Outcome
    answer: Answer
    seconds: Seconds
    peak_memory_mb: float | None


class _Outbox:
    """Batches the frequent events, so that reporting does not slow the search."""

    def __init__(self, pipe: BinaryIO) -> None:
        self._pipe = pipe
        self._waiting: list[Any] = []
        self._tally: Tally | None = None
        self._lock = threading.RLock()
        threading.Thread(target=self._flush_regularly, daemon=True).start()

    def send(self, message: Any) -> None:
        if type(message) is Tally:
            self._tally = message
            return
        with self._lock:
            self._waiting.append(message)
            if type(message) not in (Found, UnitDone) or len(self._waiting) >= _BATCH_EVENTS:
                self._flush()

    def _flush(self) -> None:
        with self._lock:
            tally, self._tally = self._tally, None
            batch, self._waiting = [*([tally] if tally else []), *self._waiting], []
            if batch:
                pickle.dump(batch, self._pipe, pickle.HIGHEST_PROTOCOL)
                self._pipe.flush()

    def _flush_regularly(self) -> None:
        while True:
            time.sleep(_BATCH_SECONDS)
            self._flush()


def main(lifeline: int) -> None:
    serve(lifeline, perform)


def serve(lifeline: int, do: Performer) -> None:
    """Do each job that the parent sends, until it hangs up."""
    _die_with_parent(lifeline)
    # A model may print or read, so the pipes move out of its reach.
    inbox, outbox = os.fdopen(os.dup(0), "rb"), _Outbox(os.fdopen(os.dup(1), "wb"))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    with contextlib.suppress(EOFError):
        while True:
            outbox.send(_work(outbox, do, *pickle.load(inbox)))
            with contextlib.suppress(OSError):
                Path("/proc/self/clear_refs").write_text("5")  # Start the next peak afresh.


def _work(outbox: _Outbox, do: Performer, job: Job, memory_mb: float | None) -> Ended:
    stopwatch = Stopwatch()

    def emit(event: Any) -> None:
        if type(event) is Phase:
            stopwatch.switch("load")  # Waking the parent is not the model's time.
            outbox.send(event)
            stopwatch.switch(event.name)
        else:
            outbox.send(event)

    try:
        outcome, answer = Outcome.FINISHED, do(job, emit, memory_mb)
    except UnsupportedError as error:
        outcome, answer = Outcome.UNSUPPORTED, Answer(Status.UNKNOWN, reason=str(error))
    except MemoryError:
        outcome, answer = Outcome.MEMORY, Answer(Status.UNKNOWN, reason="ran out of memory")
    except BaseException as error:  # A user's model may even call sys.exit.
        reason = f"{type(error).__name__}: {error}"[:500]
        outcome, answer = Outcome.ERROR, Answer(Status.UNKNOWN, reason=reason)
    return Ended(outcome, answer, stopwatch.read(), _peak_memory_mb())


def _peak_memory_mb() -> float | None:
    # Not ru_maxrss, which inherits the parent's peak.
    with contextlib.suppress(OSError, IndexError):
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
    return None


def _die_with_parent(lifeline: int) -> None:
    """`lifeline` is a pipe that only the parent holds open. Off Linux, it is the parent's id."""
    if sys.platform == "linux":
        import fcntl
        import select

        # When the pipe closes, the kernel kills this process group, even inside native code.
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpgrp())
        fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
        closed = select.poll()
        closed.register(lifeline)
        if closed.poll(0):
            os._exit(1)
    else:
        import psutil

        def watch() -> None:
            with contextlib.suppress(psutil.Error):
                psutil.Process(lifeline).wait()
            os._exit(1)

        threading.Thread(target=watch, daemon=True).start()
