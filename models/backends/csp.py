"""Runs a python-constraint problem: its solver, listing its solutions, and branch and bound."""

from collections.abc import Sequence
from math import inf
from typing import Any

import constraint

from queenslab import Effort, Reduced, Settings, Visit

ANY_ORDER = True
OPTIMIZES = True

_SOLVERS = {
    "backtracking": constraint.BacktrackingSolver,  # Smallest domain first, at every step.
    "optimized": constraint.OptimizedBacktrackingSolver,  # One order, fixed at the start.
}


class Queens:
    """A problem whose variables are the empty rows, each with the column of its queen."""

    def __init__(
        self, problem: constraint.Problem, puzzle: Reduced, solver: str = "backtracking"
    ) -> None:
        self.problem = problem
        self.rows = list(puzzle.rows)
        problem.setSolver(_SOLVERS[solver]())
        self.cheaper = _Cheaper(puzzle.weights) if puzzle.weights else None
        if self.cheaper:
            problem.addConstraint(self.cheaper, self.rows)


def search(queens: Queens, visit: Visit, settings: Settings) -> Effort:
    rows, cheaper = queens.rows, queens.cheaper
    for solution in queens.problem.getSolutionIter():
        if not visit([solution[row] for row in rows]):
            break
        if cheaper:
            cheaper.best_cost = sum(cheaper.weights[row][solution[row]] for row in rows)
    return {}  # The library keeps no counters.


def size(queens: Queens) -> Effort:
    problem = queens.problem
    return {"variables": len(problem._variables), "constraints": len(problem._constraints)}


class _Cheaper(constraint.Constraint):  # type: ignore[misc]
    """Branch and bound: each solution tightens this constraint for the rest of the search."""

    def __init__(self, weights: Sequence[Sequence[int]]) -> None:
        self.weights = weights
        self.best_cost = inf

    def preProcess(self, rows: list[int], domains: Any, *others: Any) -> None:
        for row in rows:  # The library tries a domain's last value first.
            domains[row].sort(key=self.weights[row].__getitem__, reverse=True)

    def __call__(self, rows: list[int], domains: Any, placed: dict[int, int], *others: Any) -> bool:
        least: float = 0
        for row in rows:
            columns = [placed[row]] if row in placed else domains[row]
            least += min(map(self.weights[row].__getitem__, columns), default=inf)
        return least < self.best_cost
