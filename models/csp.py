"""N-queens as a constraint satisfaction problem, for python-constraint.

Place n queens on an n by n board so that no two share a row, a column or a diagonal. Any given
queens are already placed: `puzzle.candidates` has only the empty rows, each with the columns
still open to it.

    queenslab solve 8 --queens "b4 d5" --model csp
    queenslab models csp > mine.py && queenslab compare 8 --models csp,mine.py
"""

from collections.abc import Callable
from itertools import combinations
from math import comb
from typing import NamedTuple

import constraint

from queenslab import Effort, Reduced, Settings, Visit

ANY_ORDER = True  # A seed may shuffle the rows and their columns.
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
    for row, other in combinations(puzzle.rows, 2):
        problem.addConstraint(not_apart_by(abs(row - other)), (row, other))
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
