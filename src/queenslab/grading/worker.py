"""The child process of grading: loads one model, and tells all that it does."""

from __future__ import annotations

import io
import os
import reprlib
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from functools import cache, cached_property
from itertools import islice
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

from queenslab._util.text import printable
from queenslab.core.answers import Task
from queenslab.core.puzzle import Puzzle
from queenslab.grading.findings import MAX_QUOTED, Finding, Kind
from queenslab.models.contract import GaveUp, Settings
from queenslab.runners.isolation.events import Emit, Phase, batched
from queenslab.runners.loading.adapters import (
    NoSolutionsFunction,
    NotBoards,
    SimpleFormDriver,
    as_columns,
    driver_for,
    in_any_notation,
)
from queenslab.runners.loading.driver import Driver, Found
from queenslab.runners.loading.functions import Function
from queenslab.runners.loading.spec import spec_of
from queenslab.runners.running.perform import perform_with
from queenslab.runners.tasks.job import Job

_SAMPLE_SECONDS = 0.1
_MOST_EXTRA_ROWS = 100

Model = Path | Function


class Running(NamedTuple):
    """The file is at this line now, in case it never ends."""

    line: int | None


@batched
class Misformatted(NamedTuple):
    """A board was not a list of columns."""

    example: str


class Reused(NamedTuple):
    """One list was yielded twice, or `changed` after it was yielded."""

    changed: bool


def call_solutions(model: Model, puzzle: Puzzle, limit: int, emit: Emit) -> None:
    """Only the first call in a process loads the model."""
    _worker_for(model).call(puzzle, limit, emit)


class _GradingWorker:
    def __init__(self, model: Model) -> None:
        self._model, self._file = model, str(model) if isinstance(model, Path) else ""

    def call(self, puzzle: Puzzle, limit: int, emit: Emit) -> None:
        self._send, self._n = emit, puzzle.n
        with self._sampling(), redirect_stdout(self._tap):
            try:
                emit(Phase("load"))
                spec = spec_of(self._file, self._model)
                driver = driver_for(spec, Settings(), self._hear)
                code = getattr(getattr(driver.module, "solutions", None), "__code__", None)
                self._file = self._file or (code.co_filename if code else "")
                emit(Phase("solve"))
                if isinstance(driver, SimpleFormDriver):
                    self._list(driver.boards(puzzle), limit)
                else:
                    task = Task.SOLVE if limit == 1 else Task.LIST
                    self._perform(driver, Job(puzzle, task, max_boards=limit))
            except MemoryError:
                raise
            except BaseException as error:  # Even sys.exit.
                emit(self._finding(error))

    @cached_property
    def _tap(self) -> _Tap:
        return _Tap(self._printed)

    def _found(self, columns: Sequence[int]) -> None:
        if len(columns) > self._n + _MOST_EXTRA_ROWS or any(abs(each) >= 2**63 for each in columns):
            raise NotBoards("a solution is far too long, or its numbers too large")
        self._send(Found(tuple(columns)))

    def _hear(self, event: object) -> None:
        if type(event) is Found:
            self._found(event.board)

    def _perform(self, driver: Driver, job: Job) -> None:
        """A file with `build` and `search` is driven as it would be in a comparison."""
        result = perform_with(driver, job)
        if not result.answered:
            raise GaveUp(result.reason)
        if result.solution is not None:
            self._found(result.solution)

    def _list(self, boards: Iterator[Any], limit: int) -> None:
        kept = []
        for board in islice(boards, limit):
            if (columns := self._read(board)) is None:
                as_columns(board)  # This says what is wrong with it.
            self._found(columns or [])
            kept.append((board, columns))
        lists = [(board, columns) for board, columns in kept if isinstance(board, list)]
        changed = any(self._read(board) != columns for board, columns in lists)
        if changed or len({id(board) for board, _ in lists}) < len(lists):
            self._send(Reused(changed))

    def _read(self, board: Any) -> list[int] | None:
        """A board in another notation is read too, so that the search behind it can be judged."""
        with suppress(NotBoards):
            return as_columns(board)
        if columns := in_any_notation(board, self._n):
            self._send(Misformatted(reprlib.repr(board)))
        return columns

    def _finding(self, error: BaseException) -> Finding:
        if isinstance(error, SyntaxError) and error.filename in (self._file, None):
            return Finding("syntax", printable(error.msg, MAX_QUOTED), line=error.lineno)
        line = self._line(reversed(list(traceback.walk_tb(error.__traceback__))))
        if isinstance(error, NotBoards | NoSolutionsFunction):
            kind: Kind = "type" if isinstance(error, NotBoards) else "no-function"
            return Finding(kind, printable(str(error), MAX_QUOTED))
        words = traceback.format_exception_only(error)[-1].strip()
        return Finding("exception", printable(words, MAX_QUOTED), line=line)

    def _printed(self, text: str) -> None:
        line = self._line(traceback.walk_stack(sys._getframe()))
        words = f'it prints "{printable(text, 60)}"; only what it yields counts'
        self._send(Finding("print", words, line=line))

    def _line(self, frames: Iterable[tuple[FrameType, int]]) -> int | None:
        """The first of these frames that is in the file."""
        return next((line for at, line in frames if at.f_code.co_filename == self._file), None)

    @contextmanager
    def _sampling(self) -> Iterator[None]:
        done, worker = threading.Event(), threading.get_ident()

        def sample() -> None:
            while not done.wait(_SAMPLE_SECONDS):
                frames = traceback.walk_stack(sys._current_frames()[worker])
                self._send(Running(self._line(frames)))

        sampler = threading.Thread(target=sample, daemon=True)
        sampler.start()
        try:
            yield
        finally:
            done.set()
            sampler.join()


_worker_for = cache(_GradingWorker)


class _Tap(io.TextIOWrapper):
    """A standard output that reports the first thing printed, and drops it all."""

    def __init__(self, report: Callable[[str], None]) -> None:
        super().__init__(io.FileIO(os.devnull, "w"), encoding="utf-8")
        self._report: Callable[[str], None] | None = report

    def write(self, text: str) -> int:
        if self._report and text.strip():
            report, self._report = self._report, None
            report(text.strip())
        return len(text)
