"""For sceptics: the formula for another solver, and proofs for an independent checker."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from queenslab.checker import verify
from queenslab.errors import IncompleteError, InputError, UnsupportedError
from queenslab.models.reduced import Reduced
from queenslab.notations import PuzzleLike, as_puzzle
from queenslab.puzzle import Puzzle
from queenslab.puzzles.dimacs import dimacs_text, whole_formula
from queenslab.puzzles.incremental_sat import SAT_IMPORTS
from queenslab.results import Result, Status, Task
from queenslab.runners.isolation.calls import drain, stream
from queenslab.runners.isolation.events import Emit, Phase
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.tasks.jobs import Job, Sized
from queenslab.runners.tasks.run import with_result
from queenslab.runners.tasks.spec import Spec, parse_spec

# The first is the default. The rest write no proof, except maplesat, whose proofs checkers reject.
PROVING_SOLVERS = (
    *("cadical195", "cadical103", "cadical153", "cadical300", "lingeling"),
    *("glucose3", "glucose4", "glucose42", "gluecard3", "gluecard4"),
    *("ergo", "maplechrono", "maplecm"),
)


@dataclass(frozen=True)
class Proof:
    """An answer, and for an impossible one the evidence."""

    result: Result
    formula: str | None = None
    """DIMACS CNF, as `export` gives it."""
    drat: str | None = None
    """A DRAT refutation of the formula."""

    def to_json(self) -> dict[str, Any]:
        return self.result.to_json() | {"formula": self.formula, "drat": self.drat}


def export(puzzle: PuzzleLike, *, model: str = "sat") -> str:
    """The SAT model as DIMACS CNF, with its variable map in the comments."""
    puzzle = as_puzzle(puzzle)
    encoding = _option(_sat_spec(model, puzzle, "export"), "encoding")
    ending = drain(stream(partial(_encode, puzzle, encoding)))
    if ending.value is None:
        raise IncompleteError(f"the formula was not built: {ending.reason}")
    return str(ending.value)


def prove(
    puzzle: PuzzleLike,
    *,
    model: str = "sat",
    time_limit: float | None = None,
    memory_limit: float | None = None,
) -> Proof:
    """Solve with the SAT model, and if the puzzle is impossible keep the formula and a proof."""
    puzzle = as_puzzle(puzzle)
    spec = _sat_spec(model, puzzle, "a proof")
    if (solver := spec.options.get("solver", PROVING_SOLVERS[0])) not in PROVING_SOLVERS:
        choices = ", ".join(PROVING_SOLVERS)
        raise UnsupportedError(f"{solver} gives no checkable proof; choose from {choices}")
    name = spec.text if "solver" in spec.options else f"{spec.text}:solver={solver}"
    job = Job(puzzle, Task.SOLVE, name)
    call = partial(_refute, job, solver, _option(spec, "encoding"))
    limits = Limits(time_limit, memory_limit)
    *events, result = with_result(job, stream(call, limits, imports=SAT_IMPORTS))
    texts = [event for event in events if isinstance(event, str)]
    if result.solution is not None:
        verify(puzzle, result.solution)
    return Proof(result, *texts) if result.status is Status.IMPOSSIBLE else Proof(result)


def _sat_spec(model: str, puzzle: Puzzle, purpose: str) -> Spec:
    spec = parse_spec(model)
    if spec.info.name != "sat":
        raise InputError(f"{purpose} needs the model sat, not {spec.text}")
    # Givens that share a row must not hide how many rows are left to encode.
    one_a_row = Puzzle(puzzle.n, dict(puzzle.queens).items())
    if refusal := spec.refusal(one_a_row, Task.SOLVE):
        raise UnsupportedError(refusal)
    return spec


def _option(spec: Spec, name: str) -> str:
    return spec.options.get(name, spec.info.options[name][0])


def _encode(puzzle: Puzzle, encoding: str, emit: Emit) -> str:
    return dimacs_text(puzzle, whole_formula(puzzle, encoding), encoding)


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
                board = tuple(column for _, column in formula.placed(solver.get_model()))
                return job.result(Status.SOLVED, solution=board)
            steps = [step.strip() for step in solver.get_proof()]
    emit(Phase("load"))  # Writing out the evidence is off the clock.
    emit(dimacs_text(puzzle, formula, encoding))
    # Some solvers leave out the final empty clause.
    emit("\n".join(steps if "0" in steps else [*steps, "0"]) + "\n")
    return job.result(Status.IMPOSSIBLE, reason=obstacle)
