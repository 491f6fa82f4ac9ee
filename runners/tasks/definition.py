"""What a task says of itself: how it is run, when two answers agree, and how an answer reads."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from queenslab._util.text import duration, printable
from queenslab.core.answers import Answer, Result, Status, Task
from queenslab.core.puzzle import Columns, Puzzle
from queenslab.models.reduced import Reduced
from queenslab.runners.loading.driver import Driver
from queenslab.runners.tasks.job import Job

MissedBoard = Callable[[Answer, Answer], Columns | None]
"""A board that the first listed and the second did not, where the boards were kept."""


class Difference(NamedTuple):
    message: str
    board: Columns | None = None
    is_proof: bool = False
    """Whether a checked board shows the second answer to be wrong."""


class Matched(NamedTuple):
    """What equal answers share, besides their status and count. None is not compared."""

    board: Columns | None = None
    digest: str | None = None


def board_of(answer: Answer) -> Columns | None:
    """As a tuple, which can be compared and hashed. A huge solution is an array."""
    return None if answer.solution is None else tuple(answer.solution)


class Definition(ABC):
    has_classes = False
    """Whether it can be asked for classes under symmetry."""
    lists_boards = False
    """Whether the boards that it reports as it goes are its answer."""
    boards_from: Task | None = None
    """If its answer has no board, the task that gives the boards behind it."""

    def as_modelled(self, job: Job) -> Puzzle:
        """The puzzle that the model gets. It has weights only if they are to be minimised."""
        return replace(job.puzzle, weights=()) if job.puzzle.weights else job.puzzle

    @abstractmethod
    def run(self, job: Job, puzzle: Reduced, driver: Driver) -> Result:
        """Do the task with this driver, in the child process. It may raise `GaveUp`."""

    def to_match(self, answer: Answer) -> Matched:
        return Matched(board_of(answer), answer.digest)

    def difference(self, one: Answer, other: Answer, missed: MissedBoard) -> Difference | None:
        """What `one` has found that `other` denies."""
        if one.status is Status.SOLVED and other.status is Status.IMPOSSIBLE:
            which = "this" if one.solution else "a"
            words = f"{other.model} calls it impossible, but {one.model} found {which} solution"
            return Difference(words, board_of(one), is_proof=True)
        return None

    def describe(self, result: Result) -> str:
        """Such as "n=8, 2 queens given: solved by backtrack in 0.1 ms"."""
        model = result.answered_by or result.model
        took = duration(result.seconds.total)
        if result.status is Status.SOLVED:
            words = f"{self._what_was_done(result)} by {model} in {took}"
        elif result.status is Status.UNKNOWN:
            words = f"unknown, no answer from {model} after {took}: {result.reason}"
        elif result.reason:
            words = f"impossible: {result.reason}"
        elif result.claimed:
            words = f"impossible, as claimed by {model} in {took}"
        else:
            words = f"impossible, no solution exists; shown by {model} in {took}"
        return printable(f"{result.puzzle.describe()}: {words}")

    def _what_was_done(self, result: Result) -> str:
        return "solved"
