"""Every solution, reported as it is found. Two lists are compared as their totals and digests."""

from queenslab._util.text import counted
from queenslab.core.answers import Result, Status
from queenslab.core.puzzle import Solution
from queenslab.core.symmetry import class_size_if_first, kept_symmetries
from queenslab.models.reduced import Reduced
from queenslab.runners.loading.driver import Driver, Found
from queenslab.runners.tasks.count import Count
from queenslab.runners.tasks.definition import Definition
from queenslab.runners.tasks.job import Job


class List(Count):
    lists_boards = True
    boards_from = None

    def run(self, job: Job, puzzle: Reduced, driver: Driver) -> Result:
        symmetries = kept_symmetries(job.puzzle) if job.fundamental else ()
        listed = 0

        def visit(board: Solution) -> bool:
            nonlocal listed
            class_size = None
            if symmetries:
                class_size = class_size_if_first(board, symmetries)
                if not class_size:  # Another board stands for its class.
                    return True
            listed += 1
            driver.emit(Found(tuple(board), class_size))
            return listed != job.max_boards

        driver.search(puzzle, visit)
        status = Status.SOLVED if listed else Status.IMPOSSIBLE
        return job.result(status, count=None if listed == job.max_boards else listed)

    def describe(self, result: Result) -> str:
        doubt = "" if result.answered else f"; the {result.at_least} listed may not be all"
        return Definition.describe(self, result) + doubt

    def _what_was_done(self, result: Result) -> str:
        noun = "fundamental solution" if result.fundamental else "solution"
        number = counted(result.count or result.at_least or 0, noun)
        if result.count is None:
            return f"stopped at {number}, listed"
        return f"{number}, claimed to be all" if result.claimed else f"{number}, listed"
