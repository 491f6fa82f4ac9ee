"""N-queens as a constraint satisfaction problem, for python-constraint."""

from collections.abc import Callable
from itertools import combinations
from math import comb
from typing import NamedTuple

import constraint

from queenslab.models.contract import Effort, Settings, Visit
from queenslab.models.reduced import Reduced

SOLVERS = {
    "backtracking": constraint.BacktrackingSolver,  # Smallest domain first, at every step.
    "optimized": constraint.OptimizedBacktrackingSolver,  # One order, fixed at the start.
}


class Queens(NamedTuple):
    problem: constraint.Problem
    rows: list[int]


def build(puzzle: Reduced, solver: str = "backtracking") -> Queens:
    problem = constraint.Problem(SOLVERS[solver]())
    # One variable per row: the column of its queen.
    for row, columns in puzzle.candidates.items():
        problem.addVariable(row, columns)
    # No two share a column.
    problem.addConstraint(constraint.AllDifferentConstraint())
    # No two share a diagonal.
    for upper, lower in combinations(puzzle.rows, 2):
        problem.addConstraint(not_apart_by(lower - upper), (upper, lower))
    return Queens(problem, list(puzzle.rows))


def not_apart_by(distance: int) -> Callable[[int, int], bool]:
    # A lambda written in the loop above would see only the loop's last pair of rows.
    return lambda one, other: abs(one - other) != distance


def search(queens: Queens, visit: Visit, settings: Settings) -> Effort:
    for solution in queens.problem.getSolutionIter():
        if not visit([solution[row] for row in queens.rows]):
            break
    return {}  # The library keeps no counters.


def size(queens: Queens) -> Effort:
    return {"variables": len(queens.rows), "constraints": 1 + comb(len(queens.rows), 2)}
