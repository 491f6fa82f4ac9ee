"""N-queens for OR-Tools CP-SAT, with integer or Boolean variables."""

from collections.abc import Sequence
from typing import NamedTuple

from ortools.sat.python import cp_model

from queenslab.models.contract import Effort, GaveUp, Settings, Visit
from queenslab.models.reduced import Reduced


class Queens(NamedTuple):
    model: cp_model.CpModel
    columns: Sequence[cp_model.LinearExpr]


def integer_model(puzzle: Reduced) -> Queens:
    model = cp_model.CpModel()
    # queen[row] is the column of that row's queen.
    queen = {
        row: model.new_int_var_from_domain(cp_model.Domain.from_values(columns), f"queen{row}")
        for row, columns in puzzle.candidates.items()
    }
    # No two share a column, a rising diagonal or a falling one.
    model.add_all_different(queen.values())
    model.add_all_different(queen[row] + row for row in queen)
    model.add_all_different(queen[row] - row for row in queen)
    return Queens(model, list(queen.values()))


def boolean_model(puzzle: Reduced) -> Queens:
    model = cp_model.CpModel()
    # queen[square] is true if a queen stands there.
    queen = {square: model.new_bool_var(f"queen{square}") for square in puzzle.squares()}
    rows_and_columns, diagonals = puzzle.lines()
    for line in rows_and_columns:
        model.add_exactly_one(queen[square] for square in line)
    for line in diagonals:
        model.add_at_most_one(queen[square] for square in line)
    columns = [
        cp_model.LinearExpr.weighted_sum([queen[row, column] for column in columns], columns)
        for row, columns in puzzle.candidates.items()
    ]
    return Queens(model, columns)


def build(puzzle: Reduced, formulation: str = "integer") -> Queens:
    return {"integer": integer_model, "boolean": boolean_model}[formulation](puzzle)


def search(queens: Queens, visit: Visit, settings: Settings) -> Effort:
    class Visitor(cp_model.CpSolverSolutionCallback):
        stopped = False

        def on_solution_callback(self) -> None:
            if not self.stopped and not visit([self.value(column) for column in queens.columns]):
                self.stopped = True
                self.stop_search()

    solver, visitor = cp_model.CpSolver(), Visitor()
    solver.parameters.enumerate_all_solutions = settings.wants_all
    # With several workers, enumeration loses solutions and still reports OPTIMAL.
    solver.parameters.num_workers = 1 if settings.wants_all else settings.threads
    # With no objective and one kind of constraint, these cost more than they find.
    solver.parameters.linearization_level = 0
    solver.parameters.cp_model_probing_level = 0
    solver.parameters.symmetry_level = 0
    solver.parameters.use_sat_inprocessing = False
    solver.parameters.random_seed = settings.seed
    solver.parameters.catch_sigint_signal = False
    status = solver.solve(queens.model, visitor)
    if not visitor.stopped and status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
        raise GaveUp(f"CP-SAT ended with {status.name}")
    return {"branches": solver.num_branches, "conflicts": solver.num_conflicts}


def size(queens: Queens) -> Effort:
    proto = queens.model.proto
    return {"variables": len(proto.variables), "constraints": len(proto.constraints)}
