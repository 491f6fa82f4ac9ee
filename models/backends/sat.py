"""Runs a formula on one of PySAT's solvers, or on a program: listing its boards, and MaxSAT."""

from collections.abc import Sequence
from typing import Any

from pysat.examples.rc2 import RC2Stratified
from pysat.formula import WCNF
from pysat.solvers import Solver

from queenslab import Effort, Reduced, Settings, Visit
from queenslab.models.backends import sat_program
from queenslab.models.backends.formula import Clauses, Formula

__all__ = ["Clauses", "Formula", "Queens", "search"]

ANY_ORDER = True
OPTIMIZES = True

# RC2 refines its search with propagation and with limited calls. These two lack one or both.
_PLAIN_SOLVERS = "cadical103", "lingeling"


class Queens:
    """A formula, loaded into its solver unless the program of `command` is to solve it."""

    def __init__(
        self, formula: Formula, puzzle: Reduced, solver: str = "minisat22", command: str = ""
    ) -> None:
        self.formula, self.weights = formula, puzzle.weights
        self.solver_name, self.command = solver, command
        if not command:
            self.solver = Solver(name=solver, bootstrap_with=formula.clauses)


def version(command: str = "", **options: str) -> str | None:
    return sat_program.version(command) if command else None


def search(queens: Queens, visit: Visit, settings: Settings) -> Effort:
    formula = queens.formula
    if queens.command:
        return sat_program.search(queens.command, formula, visit)
    with queens.solver as solver:
        while solver.solve():
            placed = formula.placed(solver.get_model())
            if not visit([column for _, column in placed]):
                break
            if queens.weights:
                return _maxsat(queens, visit, settings)
            solver.add_clause(formula.forbidding(placed))
        try:
            return dict(solver.accum_stats())
        except NotImplementedError:  # Kissat keeps no counters.
            return {}


def size(queens: Queens) -> Effort:
    return {"variables": queens.formula.variables, "clauses": len(queens.formula.clauses)}


def _maxsat(queens: Queens, visit: Visit, settings: Settings) -> Effort:
    """A soft clause keeps each square empty, unless its weight above the row's least is paid."""
    formula, weights = queens.formula, queens.weights
    least = _least_of_each_row(formula, weights)
    problem = WCNF()
    problem.hard, problem.nv = formula.clauses, formula.variables
    for (row, column), variable in formula.queen.items():
        if weights[row][column] > least[row]:
            problem.append([-variable], weight=weights[row][column] - least[row])
    if not problem.soft:  # Every board costs the same.
        return {}

    name = queens.solver_name
    refines = name not in _PLAIN_SOLVERS

    class Bounding(RC2Stratified):  # type: ignore[misc]
        def process_core(self) -> None:
            super().process_core()
            settings.on_bound(sum(least.values()) + self.cost)

        def _call_oracle(self, assumptions: Sequence[int] = (), **more: bool) -> Any:
            if refines:
                return super()._call_oracle(assumptions=list(assumptions), **more)
            return self.oracle.solve(assumptions=list(assumptions))

    with Bounding(problem, solver=name, adapt=refines, exhaust=True, minz=refines) as solver:
        visit([column for _, column in formula.placed(solver.compute())])
        return dict(solver.oracle.accum_stats())


def _least_of_each_row(formula: Formula, weights: Sequence[Sequence[int]]) -> dict[int, int]:
    least: dict[int, int] = {}
    for row, column in formula.queen:
        least[row] = min(least.get(row, weights[row][column]), weights[row][column])
    return least
