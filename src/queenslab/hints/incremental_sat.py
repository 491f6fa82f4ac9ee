"""Many questions about one puzzle, put to one incremental SAT solver."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from math import inf, sqrt

from queenslab._util.stable_random import StableRandom
from queenslab.core.answers import Task
from queenslab.core.puzzle import Columns, Puzzle, Solution, Square
from queenslab.errors import UnsupportedError
from queenslab.models.contract import Settings
from queenslab.models.reduced import Reduced
from queenslab.runners.auto.portfolio import AskSat, InTurns
from queenslab.runners.auto.sat_solver import SatSolver
from queenslab.runners.isolation.events import Emit
from queenslab.runners.loading.driver import Undecided

_FIRST_TURN = 8_000  # Conflicts that take about as long as loading `lookahead` does.
_SHORT_TURN = 50  # Once `lookahead` has won a question, and until it loses one.
_TORUS_ROWS = 25  # On a torus with more empty rows, it counts as having won already.
_CONFLICTS_PER_SLICE = 100
_GUESSES = 4
_GUESS_CONFLICTS = 1_000
_MAX_CADICAL_ROWS = 60
"""On larger formulas CaDiCaL spends longer simplifying than Glucose does answering."""


class IncrementalSat(SatSolver):
    """Give it a puzzle whose givens break no rule: the formula covers only what they leave."""

    def __init__(self, puzzle: Puzzle) -> None:
        reduced = Reduced(puzzle)
        rows = len(reduced.rows)
        super().__init__(reduced, "cadical195" if rows <= _MAX_CADICAL_ROWS else "glucose4")
        self._variable = self.formula.queen
        self.squares = list(self._variable)
        """The open squares."""
        self._preferred: set[Square] = set()
        self._rng = StableRandom(0)
        self._to_guess = rows - _rows_to_leave(puzzle.n) if puzzle.is_classic else 0

    def completion(
        self,
        queens: Iterable[Square] = (),
        empty: Iterable[Square] = (),
        conflicts: int | None = None,
    ) -> Columns | None:
        """A completion with these open squares taken and those empty, or None if there is none."""
        queens, empty = list(queens), list(empty)
        if self._to_guess > len(queens):
            for _ in range(_GUESSES):
                guessed = self._with_guesses(queens, empty)
                with suppress(Undecided):
                    if board := self._ask(guessed, empty, _GUESS_CONFLICTS):
                        return board
        return self._ask(queens, empty, conflicts)

    def _with_guesses(self, queens: list[Square], empty: list[Square]) -> list[Square]:
        """A board with few givens has completions everywhere, yet the solver is slow to reach one.

        Random queens narrow it down. A wrong guess proves nothing and costs little.
        """
        taken = {line for queen in queens for line in self.puzzle.rules.lines_through(queen)}
        guessed = list(queens)
        shuffled = self._rng.shuffled(self.squares)
        for square in chain(filter(self._preferred.__contains__, shuffled), shuffled):
            if len(guessed) == self._to_guess:
                break
            if taken.isdisjoint(self.puzzle.rules.lines_through(square)) and square not in empty:
                taken.update(self.puzzle.rules.lines_through(square))
                guessed.append(square)
        return guessed

    def _ask(
        self, queens: list[Square], empty: list[Square], conflicts: int | None
    ) -> Columns | None:
        taken = [self._variable[square] for square in queens]
        return self.ask(conflicts, taken + [-self._variable[square] for square in empty])

    def nearest(
        self, queens: Sequence[Square] = (), empty: Sequence[Square] = (), is_ordered: bool = False
    ) -> Columns:
        """The completion that grants the most of these wishes, by MaxSAT. There must be one.

        If they are ordered, it grants the earlier ones where there is a choice.
        """
        from pysat.examples.rc2 import RC2
        from pysat.formula import WCNF

        literals = [self._variable[square] for square in queens if square in self._variable]
        literals += [-self._variable[square] for square in empty if square in self._variable]
        wishes = WCNF()
        wishes.hard = self.formula.clauses
        wishes.nv = self.formula.variables
        for index, literal in enumerate(literals):
            # One wish more outweighs all the differences that the order makes.
            wishes.append([literal], weight=len(literals) ** 2 - index if is_ordered else 1)
        with RC2(wishes, solver=self.name, adapt=True, minz=True) as maxsat:
            placed = [*self.puzzle.puzzle.queens, *self.formula.placed(maxsat.compute())]
        return tuple(column for _, column in sorted(placed))

    def unsat_core(self) -> list[Square]:
        """After a completion was refused: enough of its `queens` to cause that."""
        return sorted(self.squares[literal - 1] for literal in self.solver.get_core() or ())

    def forbid(self, queens: Iterable[Square]) -> None:
        """From now on, no completion has all of these."""
        self.solver.add_clause([-self._variable[q] for q in queens if q in self._variable])

    def prefer(self, queens: set[Square]) -> None:
        """Try these squares first."""
        self._preferred = queens
        variables = self._variable.items()
        self.solver.set_phases([v if square in queens else -v for square, v in variables])


def _rows_to_leave(n: int) -> int:
    """Random queens nearly always leave a completion while this many rows stay empty."""
    return 6 + int(2.5 * sqrt(n))


class SatWithLookahead(IncrementalSat):
    """A question that stalls the solver goes to `lookahead` too.

    Clause learning cannot count diagonals, so it stalls where `lookahead` answers at once.
    """

    def __init__(self, puzzle: Puzzle, emit: Emit) -> None:
        super().__init__(puzzle)
        self._emit = emit
        self._forbidden: list[set[Square]] = []
        self._core: list[Square] | None = None
        self._lookahead_leads = puzzle.rules == "toroidal" and len(self.puzzle.rows) > _TORUS_ROWS

    def _ask(
        self, queens: list[Square], empty: list[Square], conflicts: int | None
    ) -> Columns | None:
        ask_sat = partial(super()._ask, queens, empty)
        self._core = None
        if not self._lookahead_leads and conflicts and conflicts < _FIRST_TURN:
            return ask_sat(conflicts)
        with suppress(Undecided):
            return ask_sat(_SHORT_TURN if self._lookahead_leads else conflicts or _FIRST_TURN)
        try:
            return self._ask_in_turns(queens, empty, conflicts, ask_sat)
        except UnsupportedError:
            return ask_sat(conflicts)

    def _ask_in_turns(
        self, queens: list[Square], empty: list[Square], conflicts: int | None, ask_sat: AskSat
    ) -> Columns | None:
        puzzle = Reduced(self.puzzle.puzzle.adding(queens, empty))
        driver = InTurns(puzzle.puzzle, Settings(), self._emit, _CONFLICTS_PER_SLICE)
        if refusal := driver.spec.refusal(puzzle.puzzle, Task.SOLVE):
            raise UnsupportedError(refusal)
        board = None
        if not puzzle.obstacle():
            slices = conflicts / _CONFLICTS_PER_SLICE if conflicts else inf
            board = driver.in_turns(puzzle, slices, ask_sat, is_wanted=self._is_allowed)
            self._lookahead_leads = not driver.sat_decided
        if board is None:
            self._core = sorted(queens)
            return None
        return tuple(board)

    def _is_allowed(self, board: Solution) -> bool:
        queens = set(enumerate(board))
        return not any(forbidden <= queens for forbidden in self._forbidden)

    def unsat_core(self) -> list[Square]:
        return super().unsat_core() if self._core is None else self._core

    def forbid(self, queens: Iterable[Square]) -> None:
        self._forbidden.append(set(queens))
        super().forbid(sorted(self._forbidden[-1]))
