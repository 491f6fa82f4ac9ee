"""A whole puzzle, givens included, as the input of another program."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from queenslab.errors import IncompleteError, InputError, UnsupportedError
from queenslab.models.reduced import Reduced
from queenslab.notations import PuzzleLike, as_puzzle
from queenslab.puzzle import Puzzle
from queenslab.puzzles.dimacs import dimacs_text, whole_formula
from queenslab.results import Task
from queenslab.runners.isolation.calls import drain, stream
from queenslab.runners.isolation.events import Emit
from queenslab.runners.tasks.spec import Spec, parse_spec
from queenslab.text import template_environment

_TEMPLATES = {"asp": "queens.asp", "minizinc": "queens.mzn"}


def export(puzzle: PuzzleLike, *, model: str = "sat") -> str:
    """As DIMACS CNF for the model `sat`, LP for `mip`, or the language of `asp` or `minizinc`."""
    puzzle, spec = as_puzzle(puzzle), parse_spec(model)
    if spec.info.name in _TEMPLATES:
        templates = template_environment("queenslab.puzzles", keep_trailing_newline=True)
        return templates.get_template(_TEMPLATES[spec.info.name]).render(puzzle=puzzle)
    if spec.info.name not in ("sat", "mip"):
        raise InputError(f"export needs the model sat, mip, asp or minizinc, not {spec.text}")
    refuse_if_too_large(spec, puzzle)
    if spec.info.name == "mip":
        return "\n".join(_lp_lines(puzzle)) + "\n"
    ending = drain(stream(partial(_dimacs, puzzle, spec.option("encoding"))))
    if ending.value is None:
        raise IncompleteError(f"the formula was not built: {ending.reason}")
    return str(ending.value)


def refuse_if_too_large(spec: Spec, puzzle: Puzzle) -> None:
    # Givens that share a row must not hide how many rows are left to encode.
    one_a_row = Puzzle(puzzle.n, dict(puzzle.queens).items())
    if refusal := spec.refusal(one_a_row, Task.SOLVE):
        raise UnsupportedError(refusal)


def _dimacs(puzzle: Puzzle, encoding: str, emit: Emit) -> str:
    return dimacs_text(puzzle, whole_formula(puzzle, encoding), encoding)


def _lp_lines(puzzle: Puzzle) -> Iterator[str]:
    """In the CPLEX LP format. Some readers refuse long lines and empty sums."""
    n, reduced = puzzle.n, Reduced(puzzle)
    rules = Reduced(replace(puzzle, queens=()))
    name = {(r, c): f"queen_{r}_{c}" for r, c in (*puzzle.queens, *reduced.squares())}
    lines: dict[str, list[str]] = defaultdict(list)
    for (r, c), queen in name.items():
        for line in f"row_{r}", f"column_{c}", f"sum_{r + c}", f"difference_{r - c + n}":
            lines[line].append(queen)
    yield f"\\ N-queens completion, {puzzle.describe()}"
    yield "\\ queen_ROW_COLUMN is 1 if a queen stands there, counted from 0 with row 0 on top."
    yield "\\ Squares that are attacked or blocked have no variable."
    yield from ("Minimize", " nothing: zero", "Subject To", " is_zero: zero = 0")
    for line in (f"{kind}_{index}" for kind in ("row", "column") for index in range(n)):
        yield f" {line}: {_wrapped(lines.pop(line, ['zero']), ' + ')} = 1"
    yield from (f" {line}: {_wrapped(on, ' + ')} <= 1" for line, on in lines.items() if len(on) > 1)
    for square in puzzle.queens:
        yield f" given_{name[square]}: {name[square]} = 1"
        if not rules.is_open(*square):
            yield f" blocked_{name[square]}: {name[square]} = 0"
    yield from ("Binary", f" {_wrapped(['zero', *name.values()], ' ')}", "End")


def _wrapped(words: list[str], separator: str) -> str:
    parts = (separator.join(words[start : start + 6]) for start in range(0, len(words), 6))
    return f"\n {separator}".join(parts)
