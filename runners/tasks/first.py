"""The lexicographically first solution, from any complete model.

A depth-first search fills the rows in order, and asks the model of each prefix whether it has a
completion. One completion answers for all of its prefixes. So where a model that works in slices
is slow to answer, the search goes on to the next row, whose questions are smaller.
"""

from collections.abc import Sequence
from contextlib import suppress

from queenslab.core.puzzle import Solution
from queenslab.models.reduced import Reduced
from queenslab.runners.loading.driver import Driver, OutOfSlices
from queenslab.runners.tasks.job import Found, Prefix

_FIRST_BUDGET = 24  # Slices for a question.


def first_solution(
    puzzle: Reduced, driver: Driver, frontier: Sequence[int] = ()
) -> Solution | None:
    """No solution comes before `frontier`, the columns of the first empty rows."""
    if driver.declares("UNREDUCED"):
        return _smallest_of_all(puzzle, driver)
    if driver.declares("LEXICOGRAPHIC"):
        return driver.find_one(puzzle)
    budget = _FIRST_BUDGET

    def first_from(
        puzzle: Reduced, prefix: list[int], frontier: Sequence[int], known: Solution | None
    ) -> Solution | None:
        """The puzzle has the prefix among its givens, and `known` is a completion of it."""
        nonlocal budget
        if puzzle.obstacle():
            return None
        if not puzzle.rows:
            known = puzzle.whole_board([])
        if known is None and not frontier:
            with suppress(OutOfSlices):
                if (known := driver.find_one(puzzle, budget)) is None:
                    return None
        if prefix and not frontier:
            driver.emit(Prefix(prefix, is_proved=known is not None))
        if not puzzle.rows:
            return known
        row, start = puzzle.rows[0], frontier[0] if frontier else 0
        for column in (column for column in puzzle.candidates[row] if column >= start):
            narrower = Reduced(puzzle.puzzle.adding(queens=[(row, column)]))
            same = known if known and known[row] == column else None
            rest = frontier[1:] if column == start else ()
            if found := first_from(narrower, [*prefix, column], rest, same):
                return found
        budget *= 2  # Row order refutes worse than the model does, so give that longer.
        return None

    return first_from(puzzle, [], frontier, None)


def _smallest_of_all(puzzle: Reduced, driver: Driver) -> Solution | None:
    """For a model that takes only the puzzle as given, and not narrower questions about it."""
    smallest: list[tuple[int, ...]] = []

    def keep(board: Solution) -> bool:
        driver.emit(Found(tuple(board)))
        smallest[:] = [min([*smallest, tuple(board)])]
        return True

    driver.search(puzzle, keep)
    return smallest[0] if smallest else None
