"""DRAT proofs that a puzzle is impossible, for an independent checker."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from queenslab._util.codec import Plain
from queenslab.checking.board import require_solution
from queenslab.core.answers import Result, Status, Task
from queenslab.errors import InputError, UnsupportedError
from queenslab.exports.dimacs import dimacs_text, whole_formula
from queenslab.exports.formats import refuse_if_too_large
from queenslab.models.reduced import Reduced
from queenslab.notations import PuzzleLike, as_puzzle
from queenslab.runners.auto.sat_solver import SAT_IMPORTS
from queenslab.runners.isolation.calls import stream
from queenslab.runners.isolation.events import Emit, Phase
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.loading.driver import Sized
from queenslab.runners.loading.spec import MODELS, parse_spec
from queenslab.runners.running.stream import with_result
from queenslab.runners.tasks.job import Job

# The first is the default. The rest write no proof, except maplesat, whose proofs checkers reject.
PROVING_SOLVERS = (
    *("cadical195", "cadical103", "cadical153", "cadical300", "lingeling"),
    *("glucose3", "glucose4", "glucose42", "gluecard3", "gluecard4"),
    *("ergo", "maplechrono", "maplecm"),
)
_EMPTY_CLAUSE = "0"


@dataclass(frozen=True)
class Proof(Plain):
    """An answer, and for an impossible one the evidence."""

    result: Result
    formula: str | None = None
    """DIMACS CNF, as `export` gives it."""
    drat: str | None = None
    """A DRAT refutation of the formula."""

    def to_json(self) -> dict[str, Any]:
        return self.result.to_json() | {"formula": self.formula, "drat": self.drat}


class _Refutation(NamedTuple):
    """The event in which the child sends the evidence."""

    formula: str
    drat: str


def prove(
    puzzle: PuzzleLike,
    *,
    model: str = "sat",
    time_limit: float | None = None,
    memory_limit: float | None = None,
) -> Proof:
    """Solve with the SAT model, and if the puzzle is impossible keep the formula and a proof."""
    puzzle = replace(as_puzzle(puzzle), weights=())
    spec = parse_spec(model)
    if spec.model is not MODELS["sat"]:
        raise InputError(f"a proof needs the model sat with a bundled solver, not {spec.text}")
    refuse_if_too_large(spec, puzzle)
    solver = spec.options.get("solver", PROVING_SOLVERS[0])
    if solver not in PROVING_SOLVERS:
        choices = ", ".join(PROVING_SOLVERS)
        raise UnsupportedError(f"{solver} gives no checkable proof; choose from {choices}")
    name = spec.text if "solver" in spec.options else f"{spec.text}:solver={solver}"
    job = Job(puzzle, Task.SOLVE, name, limits=Limits(time_limit, memory_limit))
    call = partial(_refute, job, solver, spec.option("encoding"))
    *events, result = with_result(job, stream(call, job.limits, imports=SAT_IMPORTS))
    if result.solution is not None:
        require_solution(puzzle, result.solution)
    if result.status is not Status.IMPOSSIBLE:
        return Proof(result)
    refutation = next(event for event in events if isinstance(event, _Refutation))
    return Proof(result, refutation.formula, refutation.drat)


def _refute(job: Job, solver_name: str, encoding: str, emit: Emit) -> Result:
    from pysat.solvers import Solver

    puzzle = job.puzzle
    formula = whole_formula(puzzle, encoding)
    emit(Sized({"variables": formula.variables, "clauses": len(formula.clauses)}))
    steps: list[str] = []
    # An obstacle is an empty clause or clashing units, so the empty clause follows at once.
    obstacle = Reduced(puzzle).obstacle()
    if not obstacle:
        with Solver(name=solver_name, bootstrap_with=formula.clauses, with_proof=True) as solver:
            emit(Phase("solve"))
            if solver.solve():
                board = tuple(column for _, column in sorted(formula.placed(solver.get_model())))
                return job.result(Status.SOLVED, solution=board)
            steps = [step.strip() for step in solver.get_proof()]
    emit(Phase("load"))  # Writing out the evidence is off the clock.
    if _EMPTY_CLAUSE not in steps:  # Some solvers leave it out.
        steps.append(_EMPTY_CLAUSE)
    emit(_Refutation(dimacs_text(puzzle, formula, encoding), "\n".join(steps) + "\n"))
    return job.result(Status.IMPOSSIBLE, reason=obstacle)
