"""A whole puzzle, givens included, as the input of another program."""

from dataclasses import replace
from functools import partial

from queenslab._util.text import template_environment
from queenslab.core.answers import Task
from queenslab.core.puzzle import Puzzle, Square
from queenslab.errors import InputError, UnsupportedError
from queenslab.exports.dimacs import dimacs_text, wcnf_text, whole_formula
from queenslab.exports.lp import lp_text
from queenslab.models.reduced import Reduced
from queenslab.notations import PuzzleLike, as_puzzle
from queenslab.runners.isolation.calls import stream, value_of
from queenslab.runners.isolation.events import Emit
from queenslab.runners.loading.spec import Spec, parse_spec

_TEMPLATES = {"asp": "queens.asp", "minizinc": "queens.mzn"}


def export(puzzle: PuzzleLike, *, model: str = "sat") -> str:
    """The puzzle as DIMACS CNF for `sat`, LP for `mip`, or in the language of `asp` or `minizinc`.

    Weights become an objective to minimise, and the CNF a MaxSAT problem.
    """
    puzzle = as_puzzle(puzzle)
    spec = parse_spec(model)
    if too_heavy := spec.refusal_of_weights(puzzle):
        raise UnsupportedError(too_heavy)
    if spec.info.name in _TEMPLATES:
        templates = template_environment("queenslab.exports", keep_trailing_newline=True)
        return templates.get_template(_TEMPLATES[spec.info.name]).render(
            puzzle=puzzle, lines=() if puzzle.is_classic else _lines_from_one(puzzle)
        )
    if spec.info.name not in ("sat", "mip"):
        raise InputError(f"export needs the model sat, mip, asp or minizinc, not {spec.text}")
    refuse_if_too_large(spec, puzzle)
    if spec.info.name == "mip":
        return lp_text(puzzle)
    built = stream(partial(_dimacs, puzzle, spec.option("encoding")))
    return str(value_of(built, "the formula was not built"))


def _lines_from_one(puzzle: Puzzle) -> list[tuple[str, list[Square]]]:
    """Each line of the empty board, counted from 1, after "=" if it needs a queen or else "<="."""
    empty = replace(puzzle, queens=(), blocks=())
    refuse_if_too_large(parse_spec("sat"), empty)
    exactly_one, at_most_one = Reduced(replace(empty, sums=(), differences=())).lines()
    lines = [("=", line) for line in exactly_one] + [("<=", line) for line in at_most_one]
    return [(sign, [(row + 1, column + 1) for row, column in line]) for sign, line in lines]


def refuse_if_too_large(spec: Spec, puzzle: Puzzle) -> None:
    # Givens that share a row must not hide how many rows are left to encode.
    one_a_row = Puzzle(puzzle.n, dict(puzzle.queens).items())
    if refusal := spec.refusal(one_a_row, Task.SOLVE):
        raise UnsupportedError(refusal)


def _dimacs(puzzle: Puzzle, encoding: str, emit: Emit) -> str:
    formula = whole_formula(puzzle, encoding)
    return wcnf_text(puzzle, formula) if puzzle.weights else dimacs_text(puzzle, formula, encoding)
