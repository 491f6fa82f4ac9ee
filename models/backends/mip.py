"""Runs a 0/1 integer program on a solver of OR-Tools: its objective, and listing its solutions."""

from collections.abc import Mapping
from math import floor, isfinite

from ortools.linear_solver import pywraplp

from queenslab import Effort, GaveUp, Reduced, Settings, Square, UnsupportedError, Visit

ANY_ORDER = True
OPTIMIZES = True

# A solver tells its best board only once it stops, so it must stop before the time limit.
_MILLISECONDS_OF_EACH_SECOND = 900


def new_program(solver: str = "scip") -> pywraplp.Solver:
    program = pywraplp.Solver.CreateSolver(solver.upper())
    if solver == "highs":  # It takes half of the cores, and ignores SetNumThreads.
        program.SetSolverSpecificParametersAsString("threads=1\nmip_rel_gap=0")
    return program


class Queens:
    """A program with a 0/1 variable for each open square: whether a queen stands there."""

    def __init__(
        self, program: pywraplp.Solver, queen: Mapping[Square, pywraplp.Variable], puzzle: Reduced
    ) -> None:
        self.program, self.queen = program, queen
        self.has_weights = bool(puzzle.weights)
        if puzzle.weights:
            if any(map(program.Objective().GetCoefficient, queen.values())):
                raise UnsupportedError(
                    "the model has an objective, which the weights would replace"
                )
            program.Minimize(program.Sum(puzzle.weights[r][c] * queen[r, c] for r, c in queen))

    def placed(self) -> list[Square]:
        return [
            square for square, variable in self.queen.items() if variable.solution_value() > 0.5
        ]


def search(queens: Queens, visit: Visit, settings: Settings) -> Effort:
    if queens.has_weights:
        return _minimize(queens, visit, settings)
    program, queen = queens.program, queens.queen
    effort = {"nodes": 0, "calls": 0}
    # An integer program gives one solution. To get the rest, split what is left by the first of
    # its queens that differs (Lawler, 1972). Each part fixes some variables.
    parts: list[dict[Square, int]] = [{}]
    while parts:
        fixed = parts.pop()
        for square, variable in queen.items():
            variable.SetBounds(fixed.get(square, 0), fixed.get(square, 1))
        status = program.Solve()
        effort["calls"] += 1
        effort["nodes"] += max(program.nodes(), 0)
        if status == program.INFEASIBLE:
            continue
        if status not in (program.OPTIMAL, program.FEASIBLE):
            raise GaveUp(f"the solver ended with status {status}, which proves nothing", effort)
        placed = queens.placed()
        if not visit([column for _, column in placed]):
            break
        for square in placed:
            if square not in fixed:
                parts.append(fixed | {square: 0})
                fixed = fixed | {square: 1}
    return effort


def _minimize(queens: Queens, visit: Visit, settings: Settings) -> Effort:
    program = queens.program
    exact = pywraplp.MPSolverParameters()
    exact.SetDoubleParam(exact.RELATIVE_MIP_GAP, 0.0)  # By default, close is good enough.
    if settings.seconds:
        program.SetTimeLimit(max(1, int(_MILLISECONDS_OF_EACH_SECOND * settings.seconds)))
    status = program.Solve(exact)
    effort = {"nodes": max(program.nodes(), 0)}
    if status in (program.OPTIMAL, program.FEASIBLE):
        visit([column for _, column in queens.placed()])
        objective = program.Objective()
        bound = objective.BestBound()
        if isfinite(bound):
            # Rounding up further would trust its last digits.
            settings.on_bound(floor(bound + 0.5))
        # Costs are whole numbers, so a bound within 1 of the board's cost is a proof.
        if status == program.OPTIMAL and bound <= round(objective.Value()) - 1:
            raise GaveUp("the solver's bound does not meet its best board", effort)
    if status not in (program.OPTIMAL, program.INFEASIBLE):
        if (
            settings.seconds
            and program.wall_time() >= _MILLISECONDS_OF_EACH_SECOND * settings.seconds
        ):
            raise TimeoutError("stopped just short of the time limit")
        raise GaveUp(f"the solver ended with status {status}, which proves nothing", effort)
    return effort


def size(queens: Queens) -> Effort:
    program = queens.program
    return {"variables": program.NumVariables(), "constraints": program.NumConstraints()}
