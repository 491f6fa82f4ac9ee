"""For sceptics: DRAT proofs for an independent checker."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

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


def prove(
    puzzle: PuzzleLike,
    *,
    model: str = "sat",
    time_limit: float | None = None,
    memory_limit: float | None = None,
) -> Proof:
    """Solve with the SAT model, and if the puzzle is impossible keep the formula and a proof."""
    puzzle = replace(as_puzzle(puzzle), weights=())
    if (spec := parse_spec(model)).model is not MODELS["sat"]:
        raise InputError(f"a proof needs the model sat with a bundled solver, not {spec.text}")
    refuse_if_too_large(spec, puzzle)
    if (solver := spec.options.get("solver", PROVING_SOLVERS[0])) not in PROVING_SOLVERS:
        choices = ", ".join(PROVING_SOLVERS)
        raise UnsupportedError(f"{solver} gives no checkable proof; choose from {choices}")
    name = spec.text if "solver" in spec.options else f"{spec.text}:solver={solver}"
    job = Job(puzzle, Task.SOLVE, name, limits=Limits(time_limit, memory_limit))
    call = partial(_refute, job, solver, spec.option("encoding"))
    *events, result = with_result(job, stream(call, job.limits, imports=SAT_IMPORTS))
    texts = [event for event in events if isinstance(event, str)]
    if result.solution is not None:
        require_solution(puzzle, result.solution)
    return Proof(result, *texts) if result.status is Status.IMPOSSIBLE else Proof(result)


def _refute(job: Job, solver_name: str, encoding: str, emit: Emit) -> Result:
    from pysat.solvers import Solver

    puzzle, formula = job.puzzle, whole_formula(job.puzzle, encoding)
    emit(Sized({"variables": formula.variables, "clauses": len(formula.clauses)}))
    steps: list[str] = []
    # An obstacle is an empty clause or clashing units, so the empty clause follows at once.
    if not (obstacle := Reduced(puzzle).obstacle()):
        with Solver(name=solver_name, bootstrap_with=formula.clauses, with_proof=True) as solver:
            emit(Phase("solve"))
            if solver.solve():
                board = tuple(column for _, column in sorted(formula.placed(solver.get_model())))
                return job.result(Status.SOLVED, solution=board)
            steps = [step.strip() for step in solver.get_proof()]
    emit(Phase("load"))  # Writing out the evidence is off the clock.
    emit(dimacs_text(puzzle, formula, encoding))
    # Some solvers leave out the final empty clause.
    emit("\n".join(steps if "0" in steps else [*steps, "0"]) + "\n")
    return job.result(Status.IMPOSSIBLE, reason=obstacle)
