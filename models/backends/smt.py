"""Runs a model on Z3: listing its solutions, and soft constraints for the weights."""

from collections.abc import Mapping

import z3

from queenslab import Effort, GaveUp, Reduced, Settings, Visit

ANY_ORDER = True
OPTIMIZES = True


def new_solver(puzzle: Reduced) -> z3.Solver:
    context = z3.Context()  # Its own, so that no earlier puzzle changes the search.
    return z3.Optimize(ctx=context) if puzzle.weights else z3.Solver(ctx=context)


class Queens:
    """A solver with an integer for each empty row: the column of its queen."""

    def __init__(
        self, solver: z3.Solver, queen: Mapping[int, z3.ArithRef], puzzle: Reduced
    ) -> None:
        self.solver = solver
        self.columns = list(queen.values())
        if not puzzle.weights:
            return
        # A queen stays off each square, unless its weight above the row's least is paid.
        for row, columns in puzzle.candidates.items():
            weights = puzzle.weights[row]
            least = min(weights[column] for column in columns)
            for column in columns:
                if weights[column] > least:
                    solver.add_soft(queen[row] != column, weights[column] - least)


def version() -> str:
    return f"Z3 {z3.get_version_string()}"


def search(queens: Queens, visit: Visit, settings: Settings) -> Effort:
    solver, columns = queens.solver, queens.columns

    def visit_model(model: z3.ModelRef) -> bool:
        return visit([model[column].as_long() for column in columns])

    errors: list[Exception] = []

    def on_the_way(model: z3.ModelRef) -> None:
        try:
            visit_model(model)
        except Exception as error:  # Z3 would swallow it.
            errors.append(error)

    is_optimizing = isinstance(solver, z3.Optimize)
    if is_optimizing:
        solver.set_on_model(on_the_way)
    else:  # Before Z3 5.1 the optimiser takes no seed. The order of the rows still varies it.
        solver.set(random_seed=settings.seed)
    while (status := solver.check()) == z3.sat:
        model = solver.model()
        if not visit_model(model) or is_optimizing:
            break
        solver.add(z3.Or([column != model[column] for column in columns]))
    if errors:
        raise errors[0]
    effort = {
        name: value for name, value in solver.statistics() if name in ("conflicts", "decisions")
    }
    if status == z3.unknown:
        raise GaveUp(f"Z3 answered unknown: {solver.reason_unknown()}", effort)
    return effort


def size(queens: Queens) -> Effort:
    return {"variables": len(queens.columns), "constraints": len(queens.solver.assertions())}
