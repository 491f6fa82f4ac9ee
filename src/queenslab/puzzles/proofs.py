"""For sceptics: the formula for another solver, and proofs for an independent checker."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Any

from queenslab.checker import verify
from queenslab.errors import IncompleteError, InputError, UnsupportedError
from queenslab.models.reduced import Reduced
from queenslab.notations import PuzzleLike, as_puzzle
from queenslab.puzzle import Puzzle
from queenslab.puzzles.background import Report, Work, follow
from queenslab.puzzles.dimacs import dimacs_text, whole_formula
from queenslab.results import Result, Status, Task
from queenslab.runners.isolation.limits import NO_LIMITS, Limits
from queenslab.runners.tasks.jobs import Answer, Phase, Sized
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
    work = partial(_encode, puzzle, _option(_sat_spec(model, puzzle, "export"), "encoding"))
    texts, result = _texts_and_result(work, puzzle, NO_LIMITS, model)
    if not texts:
        raise IncompleteError(f"the formula was not built: {result.reason}")
    return texts[0]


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
    work = partial(_refute, puzzle, solver, _option(spec, "encoding"))
    name = spec.text if "solver" in spec.options else f"{spec.text}:solver={solver}"
    texts, result = _texts_and_result(work, puzzle, Limits(time_limit, memory_limit), name)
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


def _texts_and_result(
    work: Work, puzzle: Puzzle, limits: Limits, model: str
) -> tuple[list[str], Result]:
    *messages, result = follow(work, puzzle, limits, model)
    return [message for message in messages if isinstance(message, str)], result


def _encode(puzzle: Puzzle, encoding: str, report: Report) -> None:
    report(dimacs_text(puzzle, whole_formula(puzzle, encoding), encoding))


def _refute(puzzle: Puzzle, solver_name: str, encoding: str, report: Report) -> Answer:
    from pysat.solvers import Solver

    formula = whole_formula(puzzle, encoding)
    report(Sized({"variables": formula.variables, "clauses": len(formula.clauses)}))
    steps: list[str] = []
    # An obstacle is an empty clause or clashing units, so the empty clause follows at once.
    if not (obstacle := Reduced(puzzle).obstacle()):
        with Solver(name=solver_name, bootstrap_with=formula.clauses, with_proof=True) as solver:
            report(Phase("solve"))
            if solver.solve():
                true = set(solver.get_model())
                queens = sorted(square for square, v in formula.queen.items() if v in true)
                return Answer(Status.SOLVED, tuple(column for _, column in queens))
            steps = [step.strip() for step in solver.get_proof()]
    report(Phase("load"))  # Writing out the evidence is off the clock.
    report(dimacs_text(puzzle, formula, encoding))
    # Some solvers leave out the final empty clause.
    report("\n".join(steps if "0" in steps else [*steps, "0"]) + "\n")
    return Answer(Status.IMPOSSIBLE, reason=obstacle)
