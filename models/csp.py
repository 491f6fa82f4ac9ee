"""N-queens for python-constraint: a variable for each row, and a constraint for each pair of rows.

queenslab solve 8 --queens "b4 d5" --model csp
queenslab models csp > mine.py && queenslab compare 8 --models csp,mine.py
"""

from itertools import combinations
from math import comb

import constraint

from queenslab import Effort, Reduced, Settings, Visit


def queens_problem(puzzle: Reduced) -> constraint.Problem:
    problem = constraint.Problem()
    # A row's variable is the column of its queen. A given queen has no variable: it takes the
    # squares that it attacks out of the others' domains. With n=4 and a queen given on (0, 1),
    # puzzle.candidates is {1: [3], 2: [0, 2], 3: [0, 2, 3]}.
    for row, columns in puzzle.candidates.items():
        problem.addVariable(row, columns)
    # No two share a column.
    problem.addConstraint(constraint.AllDifferentConstraint())
    # No two share a diagonal. Without the default, each lambda would see the loop's last rows.
    for i, j in combinations(puzzle.rows, 2):
        distance = abs(i - j)
        problem.addConstraint(lambda a, b, distance=distance: abs(a - b) != distance, (i, j))
    return problem


# That is the whole model. The rest runs it.

ANY_ORDER = True  # A seed may shuffle the rows and their columns.
SOLVERS = {
    "backtracking": constraint.BacktrackingSolver,  # Smallest domain first, at every step.
    "optimized": constraint.OptimizedBacktrackingSolver,  # One order, fixed at the start.
}
Built = tuple[constraint.Problem, list[int]]


def build(puzzle: Reduced, solver: str = "backtracking") -> Built:
    problem = queens_problem(puzzle)
    problem.setSolver(SOLVERS[solver]())
    return problem, list(puzzle.rows)


def search(built: Built, visit: Visit, settings: Settings) -> Effort:
    problem, rows = built
    for solution in problem.getSolutionIter():
        if not visit([solution[row] for row in rows]):
            break
    return {}  # The library keeps no counters.


def size(built: Built) -> Effort:
    _, rows = built
    return {"variables": len(rows), "constraints": 1 + comb(len(rows), 2)}
