"""Clause learning in short turns, for `auto` to run beside `lookahead`."""

from collections.abc import Sequence

from pysat.solvers import Solver

from queenslab.models.contract import Effort
from queenslab.models.reduced import Reduced
from queenslab.models.sat import encode

_MAX_PAIRWISE_SQUARES = 2_000


class Decided(Exception):
    """CaDiCaL has the answer: a column for each empty row, or None if there is no solution."""

    def __init__(self, columns: Sequence[int] | None, effort: Effort) -> None:
        self.columns, self.effort = columns, effort


class SatTurns:
    """One solver that keeps what it has learned from turn to turn."""

    def __init__(self, puzzle: Reduced) -> None:
        is_sparse = sum(map(len, puzzle.candidates.values())) <= _MAX_PAIRWISE_SQUARES
        encoding = "pairwise" if is_sparse else "seqcounter"
        self.name = f"sat:solver=cadical195:encoding={encoding}"
        self._formula = encode(puzzle, encoding)
        self._solver = Solver(name="cadical195", bootstrap_with=self._formula.clauses)

    def take_turn(self, conflicts: int) -> None:
        """Raises `Decided` if this many more conflicts settle it."""
        self._solver.conf_budget(conflicts)
        # Plain solve() would report a spent budget as "no solution".
        is_satisfiable = self._solver.solve_limited()
        if is_satisfiable is None:
            return
        columns = [column for _, column in self._formula.placed(self._solver.get_model() or [])]
        raise Decided(columns if is_satisfiable else None, dict(self._solver.accum_stats()))
