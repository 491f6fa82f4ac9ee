"""Runs a CP-SAT model: its settings, its objective, and listing its solutions."""

from collections.abc import Mapping, Sequence

from ortools.sat.python import cp_model

from queenslab import Effort, GaveUp, Reduced, Settings, Square, UnsupportedError, Visit

ANY_ORDER = True
OPTIMIZES = True

TUNINGS: dict[str, dict[str, object]] = {
    # With no objective and one kind of constraint, these features cost more than they find.
    "tuned": {
        "linearization_level": 0,
        "cp_model_probing_level": 0,
        "symmetry_level": 0,
        "use_sat_inprocessing": False,
    },
    "stock": {},
}
# With an objective the linear relaxation decides, and only its full form has the at-most-one
# constraints.
_FOR_AN_OBJECTIVE = TUNINGS["tuned"] | {"linearization_level": 2}
# Checked against brute force, alone and together. Some others lose solutions only in pairs, such
# as use_symmetry_in_lp with linearization_level=2, and CP-SAT still reports OPTIMAL.
SAFE_TO_ENUMERATE = (
    *("cp_model_presolve", "cp_model_probing_level", "expand_alldiff_constraints"),
    *("linearization_level", "symmetry_level", "use_sat_inprocessing", "minimization_algorithm"),
    *("search_branching", "preferred_variable_order", "use_erwa_heuristic"),
    *("initial_polarity", "use_phase_saving", "random_branches_ratio", "random_polarity_ratio"),
    *("restart_algorithms", "restart_period"),
)


class Queens:
    """A model with an integer for each empty row: the column of its queen."""

    def __init__(
        self,
        model: cp_model.CpModel,
        queen: Mapping[int, cp_model.LinearExpr],
        puzzle: Reduced,
        tuning: str = "tuned",
        **parameters: object,
    ) -> None:
        if model.has_objective():  # CP-SAT would list only the boards that improve on it.
            raise UnsupportedError(
                "the model has an objective of its own; give the puzzle weights, and use best"
            )
        self.model, self.queen = model, queen
        if puzzle.weights:
            model.minimize(self._cost(puzzle.weights))
        is_optimizing = tuning == "tuned" and model.has_objective()
        tuned = _FOR_AN_OBJECTIVE if is_optimizing else TUNINGS[tuning]
        self.solver = cp_model.CpSolver()
        for name, value in (tuned | parameters).items():
            if not self.solver.parameters.merge_text_format(f"{name}: {value}"):
                raise UnsupportedError(f"CP-SAT does not take {name}={value}")

    def _cost(self, weights: Sequence[Sequence[int]]) -> cp_model.LinearExprT:
        paid = []
        for row, column in self.queen.items():
            paid.append(self.model.new_int_var(min(weights[row]), max(weights[row]), ""))
            self.model.add_element(column, weights[row], paid[-1])
        return sum(paid)


class Squares(Queens):
    """A model with a Boolean for each open square: whether a queen stands there."""

    def __init__(
        self,
        model: cp_model.CpModel,
        queen: Mapping[Square, cp_model.IntVar],
        puzzle: Reduced,
        tuning: str = "tuned",
        **parameters: object,
    ) -> None:
        self._squares = queen
        column_of = {
            row: cp_model.LinearExpr.weighted_sum([queen[row, each] for each in columns], columns)
            for row, columns in puzzle.candidates.items()
        }
        super().__init__(model, column_of, puzzle, tuning, **parameters)

    def _cost(self, weights: Sequence[Sequence[int]]) -> cp_model.LinearExprT:
        return sum(weights[row][column] * has for (row, column), has in self._squares.items())


def search(queens: Queens, visit: Visit, settings: Settings) -> Effort:
    model, solver = queens.model, queens.solver
    columns = list(queens.queen.values())

    class Visitor(cp_model.CpSolverSolutionCallback):
        stopped = False

        def on_solution_callback(self) -> None:
            if not self.stopped and not visit([self.value(column) for column in columns]):
                self.stopped = True
                self.stop_search()

    _configure(solver, settings)
    if model.has_objective():
        solver.best_bound_callback = lambda bound: settings.on_bound(round(bound))
    visitor = Visitor()
    status = solver.solve(model, visitor)
    if not visitor.stopped:
        _require_finished(queens, status, settings)
    return _effort(solver)


def size(queens: Queens) -> Effort:
    proto = queens.model.proto
    return {"variables": len(proto.variables), "constraints": len(proto.constraints)}


def _effort(solver: cp_model.CpSolver) -> Effort:
    return {"branches": solver.num_branches, "conflicts": solver.num_conflicts}


def _configure(solver: cp_model.CpSolver, settings: Settings) -> None:
    if settings.wants_all:
        for line in str(solver.parameters).splitlines():
            name = line.partition(":")[0]
            if name not in SAFE_TO_ENUMERATE:
                raise UnsupportedError(
                    f"CP-SAT might lose solutions with {name}; to count or list, set only "
                    + ", ".join(SAFE_TO_ENUMERATE)
                )
    solver.parameters.enumerate_all_solutions = settings.wants_all
    # With several workers, enumeration loses solutions and still reports OPTIMAL.
    solver.parameters.num_workers = 1 if settings.wants_all else settings.threads
    solver.parameters.random_seed = settings.seed
    solver.parameters.catch_sigint_signal = False


def _require_finished(queens: Queens, status: cp_model.CpSolverStatus, settings: Settings) -> None:
    if status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
        raise GaveUp(f"CP-SAT ended with {status.name}", _effort(queens.solver))
    # It also says OPTIMAL once it is within a gap that its parameters allow.
    if status == cp_model.OPTIMAL and queens.model.has_objective():
        bound = round(queens.solver.best_objective_bound)
        if bound < round(queens.solver.objective_value):
            settings.on_bound(bound)
            reason = "CP-SAT stopped at the gap that it was allowed, short of a proof"
            raise GaveUp(reason, _effort(queens.solver))
