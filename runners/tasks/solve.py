"""One solution, or that there is none."""

from array import array

from queenslab.core.answers import Answer, Result, Status
from queenslab.core.puzzle import Solution
from queenslab.models.reduced import Reduced
from queenslab.runners.loading.driver import Driver
from queenslab.runners.tasks.definition import Definition, Matched
from queenslab.runners.tasks.job import Job

MAX_TUPLE_ROWS = 100_000
"""A larger board is a compact array."""


class Solve(Definition):
    def run(self, job: Job, puzzle: Reduced, driver: Driver) -> Result:
        return board_answer(job, driver.find_one(puzzle))

    def to_match(self, answer: Answer) -> Matched:
        """Any board that passes the checker is as good as another."""
        return Matched()


def board_answer(job: Job, board: Solution | None) -> Result:
    if board is None:
        return job.result(Status.IMPOSSIBLE)
    if len(board) <= MAX_TUPLE_ROWS:
        board = tuple(board)
    elif not isinstance(board, array):
        board = array("i", board)
    return job.result(Status.SOLVED, solution=board)
