"""The child process: reads pickled calls from standard input, and writes back batches of events."""

import contextlib
import os
import pickle
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any, BinaryIO

from queenslab.core.answers import Outcome
from queenslab.core.names import names_base
from queenslab.errors import InputError, UnsupportedError, WrongAnswerError
from queenslab.models.tuned.compiled import on_compiling
from queenslab.runners.isolation.events import (
    BATCHED,
    STAMPED,
    SUPERSEDING,
    Compiling,
    Ending,
    Phase,
    Request,
)
from queenslab.runners.isolation.process_tree import adopt_orphans
from queenslab.runners.isolation.stopwatch import Stopwatch

_BATCH_EVENTS = 1024
_BATCH_SECONDS = 0.05
Dump = Callable[[list[Any], BinaryIO], object]
_PICKLE = partial(pickle.dump, protocol=pickle.HIGHEST_PROTOCOL)


class _Outbox:
    """Batches the frequent events, so that reporting does not slow the search."""

    def __init__(self, pipe: BinaryIO, dump: Dump) -> None:
        self._pipe, self._dump = pipe, dump
        self._waiting: list[Any] = []
        self._latest: Any = None  # The last superseding event, if it is not yet sent.
        self._lock = threading.RLock()
        threading.Thread(target=self._flush_regularly, daemon=True).start()

    def send(self, event: Any) -> None:
        if type(event) in SUPERSEDING:
            self._latest = event
            return
        with self._lock:
            self._waiting.append(event)
            if type(event) not in BATCHED or len(self._waiting) >= _BATCH_EVENTS:
                self._flush()

    def _flush(self) -> None:
        with self._lock:
            latest, self._latest = self._latest, None
            batch, self._waiting = self._waiting, []
            if latest is not None:
                batch.insert(0, latest)
            if batch:
                self._dump(batch, self._pipe)
                self._pipe.flush()

    def _flush_regularly(self) -> None:
        while True:
            time.sleep(_BATCH_SECONDS)
            self._flush()


def main(dump: Dump = _PICKLE) -> None:
    with contextlib.suppress(EOFError):  # The parent has hung up.
        serve(*take_pipes(), dump)


def take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Move the pipes from and to the parent out of reach of a model, which may print or read."""
    inbox, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return inbox, replies


def serve(inbox: BinaryIO, replies: BinaryIO, dump: Dump = _PICKLE) -> None:
    """Make each call that the parent sends, until it sends None."""
    outbox = _Outbox(replies, dump)
    adopt_orphans()
    on_compiling.append(lambda model: outbox.send(Compiling(model)))
    # No other thread may read: on Windows that would block an import of NumPy (numpy/numpy#24290).
    while (request := pickle.load(inbox)) is not None:
        _make_call(outbox, request)


def _make_call(outbox: _Outbox, request: Request) -> None:
    names_base.set(request.names_base)
    for module in request.imports:
        import_module(module)
    if request.call is None:
        return
    stopwatch = Stopwatch()
    peak_before = _peak_memory_mb()

    def emit(event: Any) -> None:
        if type(event) is Phase:
            stopwatch.switch("load")  # Waking the parent is not the model's time.
            outbox.send(event)
            stopwatch.switch(event.name)
        elif type(event) in STAMPED:
            outbox.send(event._replace(seconds=round(stopwatch.read().total, 6)))
        else:
            outbox.send(event)

    try:
        emit(Phase("build"))
        ending = Ending(Outcome.FINISHED, request.call(emit))
    except InputError as error:
        ending = Ending(Outcome.UNSUPPORTED, reason=str(error), raised=UnsupportedError)
    except WrongAnswerError as error:
        ending = Ending(Outcome.ERROR, reason=str(error), raised=WrongAnswerError)
    except MemoryError:
        ending = Ending(Outcome.MEMORY, reason="ran out of memory")
    except BaseException as error:  # A user's model may even call sys.exit.
        ending = Ending(Outcome.ERROR, reason=f"{type(error).__name__}: {error}"[:500])
    seconds = stopwatch.read()
    outbox.send(ending._replace(seconds=seconds, peak_memory_mb=_peak_of_call_mb(peak_before)))


def _peak_of_call_mb(peak_before: float) -> float:
    peak = _peak_memory_mb()
    # A peak that has not risen is an earlier call's, and the parent's samples must do.
    own = peak if peak > peak_before else 0.0
    return own + _largest_program_mb(peak)


def _peak_memory_mb() -> float:
    """The system's own high-water mark, which sees what happens between the parent's samples."""
    if sys.platform == "win32":
        import psutil

        return psutil.Process().memory_info().peak_wset / 2**20
    if sys.platform == "linux":  # Here ru_maxrss starts at the parent's peak.
        with contextlib.suppress(OSError, IndexError), open("/proc/self/status", "rb") as status:
            return int(status.read().split(b"VmHWM:")[1].split()[0]) / 1024
    return _max_rss_mb("RUSAGE_SELF")


def _largest_program_mb(own_peak: float) -> float:
    """The peak of the largest program that this process has run to its end.

    Each starts as a copy of this process, so one that is no larger than `own_peak` cannot be seen.
    """
    largest = 0.0 if sys.platform == "win32" else _max_rss_mb("RUSAGE_CHILDREN")
    return largest if largest > own_peak else 0.0


def _max_rss_mb(whose: str) -> float:
    import resource

    per_mb = 2**20 if sys.platform == "darwin" else 1024
    return resource.getrusage(getattr(resource, whose)).ru_maxrss / per_mb
