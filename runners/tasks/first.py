"""The lexicographically first solution, from any complete model."""

from collections.abc import Sequence

from queenslab.models.reduced import Reduced
from queenslab.puzzle import Puzzle, Solution
from queenslab.runners.tasks.driver import Driver
from queenslab.runners.tasks.jobs import Fixed, Found


def first_solution(puzzle: Reduced, driver: Driver, prefix: Sequence[int] = ()) -> Solution | None:
    """Resume after `prefix`, the known columns of the first empty rows."""
    if driver.declares("UNREDUCED"):
        return _smallest_of_all(puzzle, driver)
    fixed = puzzle.puzzle.adding(queens=zip(puzzle.rows, prefix, strict=False))
    best = _complete(fixed, driver) if prefix else driver.find_one(puzzle)
    if best is None or driver.declares("LEXICOGRAPHIC"):
        return best
    for done, row in enumerate(puzzle.rows[len(prefix) :], start=len(prefix) + 1):
        # One column at a time: each question is then tighter, and at most one has a solution.
        for column in [each for each in puzzle.candidates[row] if each < best[row]]:
            if smaller := _complete(fixed.adding(queens=[(row, column)]), driver):
                best = smaller
                break
        fixed = fixed.adding(queens=[(row, best[row])])
        driver.emit(Fixed([best[row] for row in puzzle.rows[:done]]))
    return best


def _complete(puzzle: Puzzle, driver: Driver) -> Solution | None:
    reduced = Reduced(puzzle)
    if reduced.obstacle():
        return None
    return driver.find_one(reduced) if reduced.rows else reduced.whole_board([])


def _smallest_of_all(puzzle: Reduced, driver: Driver) -> Solution | None:
    """For a model that takes only the puzzle as given, and not narrower questions about it."""
    smallest: list[tuple[int, ...]] = []

    def keep(board: Solution) -> bool:
        driver.emit(Found(tuple(board)))
        smallest[:] = [min([*smallest, tuple(board)])]
        return True

    driver.search(puzzle, keep)
    return smallest[0] if smallest else None
