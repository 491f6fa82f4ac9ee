"""The child process of grading: loads one model, and tells all that it does."""

from __future__ import annotations

import io
import os
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from functools import cache, cached_property
from itertools import islice
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

from queenslab._util.text import printable
from queenslab.core.answers import Task
from queenslab.core.puzzle import Puzzle
from queenslab.grading.findings import MAX_QUOTED, Finding, Kind
from queenslab.grading.formats import translated
from queenslab.models.contract import GaveUp
from queenslab.models.reduced import Unreduced
from queenslab.runners.isolation.events import Emit, Phase
from queenslab.runners.loading import adapters as model_file
from queenslab.runners.loading.functions import Function, Solutions
from queenslab.runners.running.perform import perform
from queenslab.runners.tasks.job import Found, Job

_SAMPLE_SECONDS = 0.1
_MOST_EXTRA_ROWS = 100

Model = Path | Function


class Running(NamedTuple):
    """The file is at this line now, in case it never ends."""

    line: int | None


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
                model = model_file.load(self._model)
                self._file = self._file or model.file
                emit(Phase("solve"))
                if isinstance(model, model_file.SolutionsFile):
                    self._list(model.build(Unreduced(puzzle)), limit)
                else:
                    task = Task.SOLVE if limit == 1 else Task.LIST
                    self._perform(Job(puzzle, task, self._file, limit=limit))
            except MemoryError:
                raise
            except BaseException as error:  # Even sys.exit.
                emit(self._finding(error))

    @cached_property
    def _tap(self) -> _Tap:
        return _Tap(self._printed)

    def _found(self, columns: Sequence[int]) -> None:
        if len(columns) > self._n + _MOST_EXTRA_ROWS or any(abs(each) >= 2**63 for each in columns):
            raise model_file.NotBoards("a solution is far too long, or its numbers too large")
        self._send(Found(tuple(columns)))

    def _perform(self, job: Job) -> None:
        """A file with `build` and `search` is driven as it would be in a comparison."""
        result = perform(
            job, lambda event: self._found(event.board) if type(event) is Found else None
        )
        if not result.answered:
            raise GaveUp(result.reason)
        if result.solution is not None:
            self._found(result.solution)

    def _list(self, solutions: Solutions, limit: int) -> None:
        kept = []
        for board in islice(model_file.boards_of(solutions), limit):
            columns = self._columns(board)
            self._found(columns)
            kept.append((board, columns))
        lists = [(board, columns) for board, columns in kept if isinstance(board, list)]
        changed = any(self._reread(board) != columns for board, columns in lists)
        if changed or len({id(board) for board, _ in lists}) < len(lists):
            self._send(Reused(changed))

    def _columns(self, board: Any) -> list[int]:
        try:
            return model_file.as_columns(board)
        except model_file.NotBoards:
            if not (translation := translated(board, self._n)):
                raise
        self._send(translation[1])
        return translation[0]

    def _reread(self, board: Any) -> list[int] | None:
        """Plain boards first: trying each format is slow, and the model's clock is running."""
        try:
            return model_file.as_columns(board)
        except model_file.NotBoards:
            translation = translated(board, self._n)
            return translation[0] if translation else None

    def _finding(self, error: BaseException) -> Finding:
        if isinstance(error, SyntaxError) and error.filename in (self._file, None):
            return Finding("syntax", printable(error.msg, MAX_QUOTED), line=error.lineno)
        line = self._line(reversed(list(traceback.walk_tb(error.__traceback__))))
        if isinstance(error, model_file.NotBoards | model_file.NoSolutionsFunction):
            kind: Kind = "type" if isinstance(error, model_file.NotBoards) else "no-function"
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
