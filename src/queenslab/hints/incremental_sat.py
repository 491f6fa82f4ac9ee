"""Many questions about one puzzle, put to one incremental SAT solver."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from math import sqrt

from queenslab._util.stable_random import StableRandom
from queenslab.core.answers import Task
from queenslab.core.puzzle import Columns, Puzzle, Square
from queenslab.errors import UnsupportedError
from queenslab.models.contract import Settings
from queenslab.models.reduced import Reduced
from queenslab.runners.isolation.events import Emit
from queenslab.runners.loading.driver import Driver
from queenslab.runners.loading.spec import parse_spec

SAT_IMPORTS = ("queenslab.models.sat",)
"""What a child that asks these questions loads before its clock starts."""

_ALL_CONFLICTS = 2**30
_FIRST_TURN = 8_000  # Conflicts that take about as long as loading `lookahead` does.
_CONFLICTS_PER_SLICE = 100
_GUESSES = 4
_GUESS_CONFLICTS = 1_000
_MAX_CADICAL_ROWS = 60
"""On larger formulas CaDiCaL spends longer simplifying than Glucose does answering."""


class Undecided(Exception):
    """The question outlasted its budget of conflicts."""


class IncrementalSat:
    """Give it a puzzle whose givens break no rule: the formula covers only what they leave."""

    def __init__(self, puzzle: Puzzle) -> None:
        from queenslab.models import sat

        self._reduced = Reduced(puzzle)
        rows = len(self._reduced.rows)
        self.solver_name = "cadical195" if rows <= _MAX_CADICAL_ROWS else "glucose4"
        self._solver, self.formula = sat.build(self._reduced, self.solver_name)
        self._variable = self.formula.queen
        self.squares = list(self._variable)
        """The open squares."""
        self._preferred: set[Square] = set()
        self._rng = StableRandom(0)
        self._to_guess = rows - _roomy_rows(puzzle.n)

    def completion(
        self, queens: Iterable[Square] = (), empty: Iterable[Square] = (), budget: int | None = None
    ) -> Columns | None:
        """A completion with these open squares taken and those empty, or None if there is none."""
        queens, empty = list(queens), list(empty)
        for _ in range(_GUESSES if self._to_guess > len(queens) else 0):
            with suppress(Undecided):
                if board := self._ask(self._with_guesses(queens, empty), empty, _GUESS_CONFLICTS):
                    return board
        return self._ask(queens, empty, budget)

    def _with_guesses(self, queens: list[Square], empty: list[Square]) -> list[Square]:
        """A roomy board has completions everywhere, yet the solver is slow to reach one.

        Random queens narrow it down. A wrong guess proves nothing and costs little.
        """
        taken = {line for queen in queens for line in self._reduced.rules.lines_through(queen)}
        guessed = list(queens)
        shuffled = self._rng.shuffled(self.squares)
        for square in chain(filter(self._preferred.__contains__, shuffled), shuffled):
            if len(guessed) == self._to_guess:
                break
            if taken.isdisjoint(self._reduced.rules.lines_through(square)) and square not in empty:
                taken.update(self._reduced.rules.lines_through(square))
                guessed.append(square)
        return guessed

    def _ask(self, queens: list[Square], empty: list[Square], budget: int | None) -> Columns | None:
        assumptions = [self._variable[square] for square in queens]
        assumptions += [-self._variable[square] for square in empty]
        exists = None
        while exists is None:
            # Once a budget has been set, plain solve() would report running out as "impossible".
            self._solver.conf_budget(budget or _ALL_CONFLICTS)
            exists = self._solver.solve_limited(assumptions)
            if exists is None and budget:
                raise Undecided
        if not exists:
            return None
        placed = self.formula.placed(self._solver.get_model())
        return tuple(self._reduced.whole_board([column for _, column in placed]))

    def unsat_core(self) -> list[Square]:
        """After a completion was refused: enough of its `queens` to cause that."""
        return sorted(self.squares[literal - 1] for literal in self._solver.get_core() or ())

    def forbid(self, queens: Iterable[Square]) -> None:
        """From now on, no completion has all of these."""
        self._solver.add_clause([-self._variable[q] for q in queens if q in self._variable])

    def prefer(self, queens: set[Square]) -> None:
        """Try these squares first."""
        self._preferred = queens
        variables = self._variable.items()
        self._solver.set_phases([v if square in queens else -v for square, v in variables])


def _roomy_rows(n: int) -> int:
    """Random queens nearly always leave a completion while this many rows stay empty."""
    return 6 + int(2.5 * sqrt(n))


class SatWithLookahead(IncrementalSat):
    """A question that stalls the solver goes to `lookahead` too, in turns that grow.

    Clause learning cannot count diagonals, so it stalls where the budget or the bound answers.
    """

    def __init__(self, puzzle: Puzzle, emit: Emit) -> None:
        super().__init__(puzzle)
        self._puzzle, self._emit = puzzle, emit
        self._forbidden: list[set[Square]] = []
        self._core: list[Square] | None = None

    def _ask(self, queens: list[Square], empty: list[Square], budget: int | None) -> Columns | None:
        conflicts, self._core = budget or _FIRST_TURN, None
        while True:
            with suppress(Undecided):
                return super()._ask(queens, empty, min(conflicts, _ALL_CONFLICTS))
            with suppress(Undecided, UnsupportedError):
                if conflicts >= _FIRST_TURN:
                    return self._look_ahead(queens, empty, conflicts // _CONFLICTS_PER_SLICE)
            if budget:
                raise Undecided
            conflicts *= 2

    def _look_ahead(self, queens: list[Square], empty: list[Square], slices: int) -> Columns | None:
        puzzle, spec = Reduced(self._puzzle.adding(queens, empty)), parse_spec("lookahead")
        if refusal := spec.refusal(puzzle.puzzle, Task.SOLVE):
            raise UnsupportedError(refusal)
        driver = Driver(spec, Settings(), self._emit)
        if puzzle.obstacle() or (board := driver.find_one(puzzle, slices)) is None:
            self._core = sorted(queens)
            return None
        if any(rule.issubset(enumerate(board)) for rule in self._forbidden):
            raise Undecided
        return tuple(board)

    def unsat_core(self) -> list[Square]:
        return super().unsat_core() if self._core is None else self._core

    def forbid(self, queens: Iterable[Square]) -> None:
        self._forbidden.append(set(queens))
        super().forbid(sorted(self._forbidden[-1]))
