"""Many questions about one puzzle, put to one incremental SAT solver."""

from __future__ import annotations

from collections.abc import Iterable

from queenslab.models.reduced import Reduced
from queenslab.puzzle import Puzzle, Square

Board = tuple[int, ...]

_ALL_CONFLICTS = 2**30


class TooHard(Exception):
    """The question outlasted its budget of conflicts."""


class Questions:
    """Give it a puzzle whose givens break no rule: the formula covers only what they leave."""

    def __init__(self, puzzle: Puzzle) -> None:
        from queenslab.models import sat

        self._reduced = Reduced(puzzle)
        self._solver, self.formula = sat.build(self._reduced)
        self._variable = self.formula.queen
        self.squares = list(self._variable)
        """The open squares."""

    def completion(
        self, queens: Iterable[Square] = (), empty: Iterable[Square] = (), budget: int | None = None
    ) -> Board | None:
        """A completion with these open squares taken and those empty, or None if there is none."""
        assumptions = [self._variable[square] for square in queens]
        assumptions += [-self._variable[square] for square in empty]
        exists = None
        while exists is None:
            # Once a budget has been set, plain solve() would report running out as "impossible".
            self._solver.conf_budget(budget or _ALL_CONFLICTS)
            exists = self._solver.solve_limited(assumptions)
            if exists is None and budget:
                raise TooHard
        if not exists:
            return None
        values = zip(self.squares, self._solver.get_model(), strict=False)
        return tuple(self._reduced.whole_board([c for (_, c), value in values if value > 0]))

    def culprits(self) -> list[Square]:
        """After a completion was refused: enough of its `queens` to cause that."""
        return sorted(self.squares[literal - 1] for literal in self._solver.get_core() or ())

    def forbid(self, queens: Iterable[Square]) -> None:
        """From now on, no completion has all of these."""
        self._solver.add_clause([-self._variable[q] for q in queens if q in self._variable])

    def prefer(self, queens: set[Square]) -> None:
        """Try these squares first."""
        variables = self._variable.items()
        self._solver.set_phases([v if square in queens else -v for square, v in variables])


def with_queens(puzzle: Puzzle, queens: Iterable[Square]) -> Puzzle:
    """The same board with other givens."""
    return Puzzle(puzzle.n, queens, puzzle.blocks, puzzle.sums, puzzle.differences)
