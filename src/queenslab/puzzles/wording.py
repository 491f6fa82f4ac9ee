"""Deductions in chess words."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from queenslab.puzzle import Square, square_name
from queenslab.puzzles.reasoning import Deduction, Technique

_MAX_NAMED = 40


def names(squares: Iterable[Square], n: int, conjunction: str = "and") -> str:
    """Such as "a1, b3 and c5". A long list ends with how many more there are."""
    words = [square_name(square, n) for square in squares]
    if len(words) > _MAX_NAMED:
        words[_MAX_NAMED:] = [f"{len(words) - _MAX_NAMED:,} more"]
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def argument(steps: Sequence[Deduction], n: int) -> str:
    """The steps as clauses between semicolons. The last is the conclusion."""
    clauses = []
    for _, group in groupby(steps, key=lambda step: (step.technique, step.line, step.forced)):
        alike = list(group)
        squares = [step.square for step in alike if step.square]
        clauses.append(_clause(alike[0], names(squares, n, "or"), n))
    if len(clauses) > 1:
        clauses[-1] = f"so {clauses[-1]}"
    return "; ".join(clauses)


def _clause(step: Deduction, squares: str, n: int) -> str:
    if step.technique is Technique.LAST_SQUARE:
        return f"{step.line} has {f'only {squares}' if squares else 'no square'} left"
    if not step.forced:
        return f"a queen on {squares} would leave {step.line} no square"
    forced = ", then ".join(square_name(move.square, n) for move in step.forced if move.square)
    return f"a queen on {squares} would force {forced}, and leave {step.line} no square"
