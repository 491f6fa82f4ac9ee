"""The child process of grading: loads one model, and tells all that it does."""

import os
import random
import sys
import threading
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from queenslab.checking.board import is_solution
from queenslab.core.answers import Task
from queenslab.core.puzzle import ALL_RULES
from queenslab.grading.events import MAX_SENT_OUTPUT, Counted, Fault, Ready, Reused, Running
from queenslab.grading.faults import fault_of, line_in
from queenslab.models.contract import GaveUp, Settings
from queenslab.runners.isolation.events import Emit, Phase
from queenslab.runners.loading.adapters import driver_for
from queenslab.runners.loading.driver import Driver, Found, Noted, Timed
from queenslab.runners.loading.functions import Function
from queenslab.runners.loading.programs import Called, ProgramDriver, Silent
from queenslab.runners.loading.replies import NotUnderstood, columns_of
from queenslab.runners.loading.spec import MODEL_FILES, Command, Spec
from queenslab.runners.running.perform import perform_with
from queenslab.runners.tasks.job import Job

_SAMPLE_SECONDS = 0.1
_MOST_EXTRA_ROWS = 100


class Model(NamedTuple):
    """A student's file, function or command. The fields are those of a `Spec`."""

    own: Path | Function | Command
    entry: str | None = None
    options: Mapping[str, str] = {}


class _BoardLimitReached(BaseException):
    """Stops a count that has passed far more boards than there are."""


def answer(model: Model, job: Job, emit: Emit) -> None:
    """The call that the parent sends for each question. Only the first loads the model."""
    RUNNER.answer(model, job, emit)


class _ModelRunner:
    """Keeps the loaded model from one question to the next."""

    def __init__(self) -> None:
        self.is_confined = False
        self._driver: Driver | None = None
        self._file = ""

    def answer(self, model: Model, job: Job, emit: Emit) -> None:
        self._send = emit
        self._job = job
        self._boards_sent = 0
        with self._reporting_the_current_line():
            try:
                _seed(job.seed)
                if self._driver is None:
                    self._driver = self._load(model)
                self._driver.settings = replace(self._driver.settings, seed=job.seed)
                self._perform(self._driver, job)
            except MemoryError:
                raise
            except _BoardLimitReached:
                pass
            except BaseException as error:  # Even sys.exit.
                emit(fault_of(error, self._file, is_confined=self.is_confined))

    def _load(self, model: Model) -> Driver:
        own, entry, options = model
        suffix = ".py"
        if isinstance(own, Path):
            suffix = own.suffix.lower()
            self._file = str(own.resolve())
            if self.is_confined:
                os.chdir(own.parent)
        spec = Spec(own.name, MODEL_FILES[suffix], options, own, entry)
        driver = driver_for(spec, Settings(), self._on_event)
        driver.assumed_rules = ALL_RULES  # It was written for the assignment.
        if not self._file:
            self._file = _file_of_function(driver.module)
        self._send(Ready())
        return driver

    def _on_event(self, event: object) -> None:
        if type(event) is Found:
            # A board on the way to the first or the best is no answer, but it must be valid.
            is_on_the_way = self._job.task in (Task.FIRST, Task.BEST)
            if not is_on_the_way or not is_solution(self._job.puzzle, event.board):
                self._send_board(event.board)
        elif type(event) is Noted:
            self._send(Fault("note", event.note))
        elif type(event) is Silent:
            self._send(Silent(event.printed[:MAX_SENT_OUTPUT]))
        elif type(event) in (Phase, Called, Timed):
            self._send(event)

    def _send_board(self, board: Sequence[int]) -> None:
        is_too_long = len(board) > self._job.puzzle.n + _MOST_EXTRA_ROWS
        if is_too_long or any(abs(column) >= 2**63 for column in board):
            raise NotUnderstood("a solution is far too long, or its numbers too large")
        self._send(Found(tuple(board)))
        self._boards_sent += 1
        if self._boards_sent == self._job.max_boards and self._job.task is Task.COUNT:
            raise _BoardLimitReached

    def _perform(self, driver: Driver, job: Job) -> None:
        kept: list[tuple[Any, list[int]]] = []
        if isinstance(driver, ProgramDriver):
            driver.kept = kept
            driver.is_graded = True  # The other questions show whether it ever answers.
        _seed(job.seed)  # Loading may have imported NumPy.
        result = perform_with(driver, job)
        if not result.answered:
            raise GaveUp(result.reason)
        if result.solution is not None:
            self._send_board(result.solution)
        self._send(Counted(result.count))
        self._report_reused_lists(kept)

    def _report_reused_lists(self, kept: list[tuple[Any, list[int]]]) -> None:
        """`kept` has each object that the program gave, and the columns that it held then."""
        lists = [(board, columns) for board, columns in kept if _is_list_of_numbers(board)]
        n = self._job.puzzle.n
        has_changed = any(columns_of(board, n) != columns for board, columns in lists)
        is_given_twice = len({id(board) for board, _ in lists}) < len(lists)
        if has_changed or is_given_twice:
            self._send(Reused(has_changed))

    @contextmanager
    def _reporting_the_current_line(self) -> Iterator[None]:
        """A thread samples the stack, so that the finding for an endless loop has a line."""
        done = threading.Event()
        searching_thread = threading.get_ident()

        def sample() -> None:
            while not done.wait(_SAMPLE_SECONDS):
                frames = traceback.walk_stack(sys._current_frames()[searching_thread])
                self._send(Running(line_in(self._file, frames)))

        sampler = threading.Thread(target=sample, daemon=True)
        sampler.start()
        try:
            yield
        finally:
            done.set()
            sampler.join()


def _file_of_function(module: Any) -> str:
    """For a function that was passed in place of a file. Empty if it has no Python code."""
    function = getattr(module, "solutions", None)
    code = getattr(function, "__code__", None)
    return code.co_filename if code else ""


def _is_list_of_numbers(board: Any) -> bool:
    return type(board) is list and len(board) > 0 and type(board[0]) is int


def _seed(seed: int) -> None:
    """So that a search which uses chance does the same whenever it is graded."""
    random.seed(seed)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(seed)


RUNNER = _ModelRunner()
