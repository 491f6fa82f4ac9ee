"""The lexicographically first solution, from any complete model.

A depth-first search fills the rows in order, and asks the model of each prefix whether it has a
completion. One completion answers for all of its prefixes. So where a model that works in slices
is slow to answer, the search goes on to the next row, whose questions are smaller.
"""

from collections.abc import Sequence
from contextlib import suppress

from queenslab.core.answers import Answer, Result, Status
from queenslab.core.puzzle import Solution
from queenslab.models.reduced import Reduced
from queenslab.runners.loading.driver import Driver, Found, Undecided
from queenslab.runners.tasks.definition import Definition, Difference, MissedBoard
from queenslab.runners.tasks.job import Job, Prefix
from queenslab.runners.tasks.solve import board_answer

_FIRST_SLICES = 24  # For each question.


class First(Definition):
    def run(self, job: Job, puzzle: Reduced, driver: Driver) -> Result:
        if driver.gives_first:
            return board_answer(job, driver.find_first(puzzle))
        return board_answer(job, _row_by_row(puzzle, driver, job.prefix))

    def difference(self, one: Answer, other: Answer, missed: MissedBoard) -> Difference | None:
        if one.status is not Status.SOLVED or other.status is not Status.SOLVED:
            return super().difference(one, other, missed)
        if one.solution and other.solution:
            words = f"found this solution, which comes before the first of {other.model}"
            board = tuple(one.solution)
            if board < tuple(other.solution):
                return Difference(f"{one.model} {words}", board, is_proof=True)
            return None
        words = f"{one.model} and {other.model} give different first solutions"
        return None if one.digest == other.digest else Difference(words)

    def _what_was_done(self, result: Result) -> str:
        return "solved, and claimed to be the first" if result.claimed else "solved"


def _row_by_row(puzzle: Reduced, driver: Driver, frontier: Sequence[int]) -> Solution | None:
    """No solution comes before `frontier`, the columns of the first empty rows."""
    slices = _FIRST_SLICES

    def first_from(
        puzzle: Reduced, prefix: list[int], frontier: Sequence[int], known: Solution | None
    ) -> Solution | None:
        """The puzzle has the prefix among its givens, and `known` is a completion of it."""
        nonlocal slices
        if puzzle.obstacle():
            return None
        if not puzzle.rows:
            known = puzzle.whole_board([])
        asked = 0  # The slices that the model last had for this prefix.

        def is_refuted() -> bool:
            """Ask again whenever the model has longer: one refutation may then save many."""
            nonlocal known, asked
            if known is None and asked < slices:
                asked = slices
                with suppress(Undecided):
                    known = driver.find_one(puzzle, slices)
                    if known is None:
                        return True
                    # Placing its queens one by one would hide a rule that the model lacks.
                    driver.emit(Found(tuple(known)))
            return False

        if prefix and not frontier and slices > _FIRST_SLICES:
            driver.emit(Prefix(prefix, is_proved=False))  # A long question should lose no work.
        if not frontier and is_refuted():
            return None
        if prefix and not frontier:
            driver.emit(Prefix(prefix, is_proved=known is not None))
        if not puzzle.rows:
            return known
        row = puzzle.rows[0]
        start = frontier[0] if frontier else 0
        for column in (column for column in puzzle.candidates[row] if column >= start):
            is_on_frontier = bool(frontier) and column == start
            if not is_on_frontier and is_refuted():
                return None
            narrower = Reduced(puzzle.puzzle.adding(queens=[(row, column)]))
            still_known = known if known and known[row] == column else None
            frontier_below = frontier[1:] if is_on_frontier else ()
            if found := first_from(narrower, [*prefix, column], frontier_below, still_known):
                return found
        # Going on row by row was a slow way to learn that this prefix has no completion. The model
        # does that better, so from now on it gets twice as long for each question.
        if asked:
            slices *= 2
        return None

    return first_from(puzzle, [], frontier, None)
