"""N-queens in the theory of integers, for the SMT solver Z3.

Place n queens on an n by n board so that no two share a row, a column or a diagonal. Any given
queens are already placed: `puzzle.candidates` has only the empty rows, each with the columns
still open to it.

    queenslab solve 8 --queens "b4 d5" --model smt
    queenslab models smt > mine.py && queenslab compare 8 --models smt,mine.py
"""

from typing import NamedTuple

import z3

from queenslab import Effort, GaveUp, Reduced, Settings, Visit

ANY_ORDER = True  # A seed may shuffle the rows and their columns.
SUPPORTED_RULES = "any"
OPTIMIZES = True  # If the puzzle has weights.


class Queens(NamedTuple):
    solver: z3.Solver
    columns: list[z3.ArithRef]


def version() -> str:
    return f"Z3 {z3.get_version_string()}"


def build(puzzle: Reduced) -> Queens:
    context = z3.Context()  # Its own, so that no earlier puzzle changes the search.
    solver = (z3.Optimize if puzzle.weights else z3.Solver)(ctx=context)
    # queen[row] is the column of that row's queen.
    queen = {row: z3.Int(f"queen{row}", context) for row in puzzle.rows}
    for row, columns in puzzle.candidates.items():
        solver.add(z3.Or([queen[row] == column for column in columns]))
    if puzzle.is_classic and not puzzle.weights:
        # No two share a column, a rising diagonal or a falling one.
        solver.add(z3.Distinct([queen[row] for row in queen]))
        solver.add(z3.Distinct([queen[row] + row for row in queen]))
        solver.add(z3.Distinct([queen[row] - row for row in queen]))
    else:  # Lines with exactly one queen or at most one: they suit any rules, and the optimiser.
        on = {(row, column): queen[row] == column for row, column in puzzle.squares()}
        for relation, lines in zip((z3.PbEq, z3.PbLe), puzzle.lines(), strict=True):
            solver.add([relation([(on[square], 1) for square in line], 1) for line in lines])
    for row, columns in puzzle.candidates.items() if puzzle.weights else ():
        weights = puzzle.weights[row]
        least = min(weights[column] for column in columns)
        for column in (column for column in columns if weights[column] > least):
            solver.add_soft(queen[row] != column, weights[column] - least)
    return Queens(solver, list(queen.values()))


def search(queens: Queens, visit: Visit, settings: Settings) -> Effort:
    solver, columns = queens
    solver.set(random_seed=settings.seed)
    if is_optimizing := isinstance(solver, z3.Optimize):
        solver.set_on_model(lambda model: visit([model[each].as_long() for each in columns]))
    while (status := solver.check()) == z3.sat:
        model = solver.model()
        if not visit([model[column].as_long() for column in columns]) or is_optimizing:
            break
        solver.add(z3.Or([column != model[column] for column in columns]))
    if status == z3.unknown:
        raise GaveUp(f"Z3 answered unknown: {solver.reason_unknown()}")
    return {
        name: value for name, value in solver.statistics() if name in ("conflicts", "decisions")
    }


def size(queens: Queens) -> Effort:
    return {"variables": len(queens.columns), "constraints": len(queens.solver.assertions())}
