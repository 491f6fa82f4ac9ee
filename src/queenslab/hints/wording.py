"""Deductions in chess words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from queenslab._util.codec import Plain
from queenslab.core.names import square_name
from queenslab.core.puzzle import Puzzle, Square
from queenslab.core.rules import line_name
from queenslab.hints.deductions import Deduction, Technique

_MAX_NAMED = 40


@dataclass(frozen=True)
class Inference(Plain):
    """One clause of a reason, with the board on which it can be seen."""

    text: str
    depth: int
    """How many suppositions it stands inside."""
    line: tuple[str, int] | None
    """Where to look: a kind such as "row" or "region", and its number, counted from 0."""
    queens: tuple[Square, ...]
    """All that it counts on: given, played, forced or only supposed."""
    dead: tuple[Square, ...]
    """The squares ruled out so far, its own included."""


def names(squares: Iterable[Square], n: int, conjunction: str = "and") -> str:
    """Such as "a1, b3 and c5". A long list ends with how many more there are."""
    words = [square_name(square, n) for square in squares]
    if len(words) > _MAX_NAMED:
        words[_MAX_NAMED:] = [f"{len(words) - _MAX_NAMED:,} more"]
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def inferences(steps: Sequence[Deduction], puzzle: Puzzle) -> tuple[Inference, ...]:
    """The last is the conclusion."""
    return tuple(_tell(steps, Inference("", 0, None, puzzle.queens, ()), puzzle))


def joined(told: Sequence[Inference]) -> str:
    return "; ".join(each.text for each in told)


def why(reason: str, told: Sequence[Inference]) -> str:
    """A clause a line, with what follows from a supposition set in."""
    clauses = reason.split("; ")
    depths = [each.depth for each in told] or [0] * len(clauses)
    lines = ("  " * depth + clause for depth, clause in zip(depths, clauses, strict=True))
    return "Why: " + ";\n     ".join(lines)


def _tell(steps: Sequence[Deduction], known: Inference, puzzle: Puzzle) -> list[Inference]:
    told: list[Inference] = []
    for step, squares in _grouped(steps):
        known, line = replace(known, line=step.line), line_name(step.line, puzzle)
        if step.technique in (Technique.ARC_CONSISTENCY, Technique.PROBING):
            told += _ruling_out(step, squares, known, puzzle)
            known = replace(known, dead=(*known.dead, *squares))
            continue
        if step.parts:
            tried = [case.square for case in step.parts if case.square]
            choice = names(sorted([*tried, *squares]), puzzle.n, "or")
            told.append(replace(known, text=f"{line} needs a queen on {choice}"))
            for case, alike in _grouped(step.parts):
                told += _ruling_out(case, alike, replace(known, line=case.line), puzzle)
                known = replace(known, dead=(*known.dead, *alike))
        left = f"only {names(squares, puzzle.n)}" if squares else "no square"
        told.append(replace(known, text=f"{line} has {left} left"))
        known = replace(known, queens=(*known.queens, *squares))
    if len(told) > 1:
        told[-1] = replace(told[-1], text=f"so {told[-1].text}")
    return told


def _grouped(steps: Sequence[Deduction]) -> Iterator[tuple[Deduction, list[Square]]]:
    """Squares that fail for the same reason are told together."""

    def reason(step: Deduction) -> object:
        return step if _has_cases(step) else (step.technique, step.line, step.parts[:-1])

    for _, group in groupby(steps, key=reason):
        alike = list(group)
        yield alike[0], [step.square for step in alike if step.square]


def _has_cases(step: Deduction) -> bool:
    return any(part.parts for part in step.parts)


def _ruling_out(
    step: Deduction, squares: list[Square], known: Inference, puzzle: Puzzle
) -> list[Inference]:
    tried = names(squares, puzzle.n, "or")
    if _has_cases(step):
        supposed = replace(known, queens=(*known.queens, *squares))
        *inner, last = _tell(step.parts, replace(supposed, depth=known.depth + 1), puzzle)
        last = replace(last, text=f"{last.text}, which rules out {tried}")
        return [replace(supposed, text=f"suppose a queen on {tried}", line=None), *inner, last]
    forced = {move.square: move.line for move in step.parts if move.square}
    moves = ", then ".join(
        f"{square_name(square, puzzle.n)}, the last square in {line_name(line, puzzle)}"
        for square, line in forced.items()
    )
    outcome = (
        f"{f'force {moves}, and ' if moves else ''}leave {line_name(step.line, puzzle)} no square"
    )
    queens = (*known.queens, squares[0], *forced)  # The first stands for all that are alike.
    dead = (*known.dead, *squares)
    return [replace(known, text=f"a queen on {tried} would {outcome}", queens=queens, dead=dead)]
