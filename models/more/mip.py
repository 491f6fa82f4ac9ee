"""N-queens as a 0/1 integer program, for the solvers bundled with OR-Tools.

Place n queens on an n by n board so that no two share a row, a column or a diagonal. Any given
queens are already placed: `puzzle.squares()` and `puzzle.lines()` hold only the squares that are
still open.

    queenslab solve 8 --queens "b4 d5" --model mip
    queenslab models mip > mine.py && queenslab compare 8 --models mip,mine.py
"""

from math import floor, isfinite
from typing import NamedTuple

from ortools.linear_solver import pywraplp

from queenslab import Effort, GaveUp, Reduced, Settings, Square, Visit

ANY_ORDER = True  # A seed may shuffle the rows and their columns.
SUPPORTED_RULES = "any"
OPTIMIZES = True  # If the puzzle has weights.


class Queens(NamedTuple):
    program: pywraplp.Solver
    queen: dict[Square, pywraplp.Variable]
    has_objective: bool


def build(puzzle: Reduced, solver: str = "scip") -> Queens:
    program = pywraplp.Solver.CreateSolver(solver.upper())
    if solver.lower() == "highs":  # It takes half of the cores, and ignores SetNumThreads.
        program.SetSolverSpecificParametersAsString("threads=1\nmip_rel_gap=0")
    # queen[square] is 1 if a queen stands there.
    queen = {(r, c): program.BoolVar(f"queen_{r}_{c}") for r, c in puzzle.squares()}
    exactly_one, at_most_one = puzzle.lines()
    for line in exactly_one:
        program.Add(program.Sum(queen[square] for square in line) == 1)
    for line in at_most_one:
        if len(line) > 1:
            program.Add(program.Sum(queen[square] for square in line) <= 1)
    if puzzle.weights:
        program.Minimize(program.Sum(puzzle.weights[r][c] * queen[r, c] for r, c in queen))
    return Queens(program, queen, bool(puzzle.weights))


def search(queens: Queens, visit: Visit, settings: Settings) -> Effort:
    if queens.has_objective:
        return minimize(queens, visit, settings)
    program, queen, _ = queens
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
            raise GaveUp(f"the solver ended with status {status}, which proves nothing")
        placed = [square for square, variable in queen.items() if variable.solution_value() > 0.5]
        if not visit([column for _, column in placed]):
            break
        for square in (square for square in placed if square not in fixed):
            parts.append(fixed | {square: 0})
            fixed = fixed | {square: 1}
    return effort


def minimize(queens: Queens, visit: Visit, settings: Settings) -> Effort:
    program, exact = queens.program, pywraplp.MPSolverParameters()
    exact.SetDoubleParam(exact.RELATIVE_MIP_GAP, 0.0)  # By default, close is good enough.
    if settings.seconds:  # It tells its best board only once it stops, so it must stop in time.
        program.SetTimeLimit(max(1, int(900 * settings.seconds)))
    status = program.Solve(exact)
    if status in (program.OPTIMAL, program.FEASIBLE):
        visit([column for (_, column), x in queens.queen.items() if x.solution_value() > 0.5])
    if status == program.FEASIBLE and isfinite(bound := program.Objective().BestBound()):
        settings.on_bound(floor(bound + 0.5))  # Rounding up further would trust the last digits.
    if status not in (program.OPTIMAL, program.INFEASIBLE):
        if settings.seconds and program.wall_time() >= 900 * settings.seconds:
            raise TimeoutError("stopped just short of the time limit")
        raise GaveUp(f"the solver ended with status {status}, which proves nothing")
    return {"nodes": max(program.nodes(), 0)}


def size(queens: Queens) -> Effort:
    program = queens.program
    return {"variables": program.NumVariables(), "constraints": program.NumConstraints()}
