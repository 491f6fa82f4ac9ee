"""Deductions in chess words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from queenslab._util.codec import Plain
from queenslab.core.names import FILE_LETTERS, square_name
from queenslab.core.puzzle import Puzzle, Square
from queenslab.core.rules import Line, line_name
from queenslab.hints.deductions import Deduction, Technique
from queenslab.hints.position import Board, union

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
    return _listed(words, conjunction)


def line_names(lines: Sequence[Line], puzzle: Puzzle) -> str:
    """Names lines of one kind, as in "row 3", "regions A and C" or "columns a to c"."""
    kind, _ = lines[0]
    if len(lines) == 1:
        return line_name(lines[0], puzzle)
    has_ranks = kind == "row" and puzzle.n <= len(FILE_LETTERS)  # They count from the bottom.
    ordered = sorted(lines, reverse=has_ranks)
    noun, _ = line_name(lines[0], puzzle).split()
    labels = [line_name(line, puzzle).removeprefix(f"{noun} ") for line in ordered]
    numbers = [number for _, number in lines]
    is_run = max(numbers) - min(numbers) == len(lines) - 1
    if kind in ("row", "column") and is_run and len(lines) > 2:
        return f"{noun}s {labels[0]} to {labels[-1]}"
    return f"{noun}s {_listed(labels, 'and')}"


def _listed(words: Sequence[str], conjunction: str) -> str:
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


def inferences(
    steps: Sequence[Deduction], board: Board, queens: Sequence[Square]
) -> tuple[Inference, ...]:
    """The last is the conclusion. `queens` are those on the board before the first step."""
    known = Inference(text="", depth=0, line=None, queens=tuple(queens), dead=())
    return tuple(_tell(steps, known, board))


def joined(told: Sequence[Inference]) -> str:
    return "; ".join(each.text for each in told)


def why(reason: str, told: Sequence[Inference]) -> str:
    """A clause a line, with what follows from a supposition set in."""
    clauses = reason.split("; ")
    depths = [each.depth for each in told] or [0] * len(clauses)
    lines = ("  " * depth + clause for depth, clause in zip(depths, clauses, strict=True))
    return "Why: " + ";\n     ".join(lines)


def _tell(steps: Sequence[Deduction], known: Inference, board: Board) -> list[Inference]:
    """`known` has the board before these steps, and each clause is a changed copy of it."""
    told: list[Inference] = []
    for step, closed in _sentences(steps, board):
        known = replace(known, line=step.lines[0])
        if step.cases:
            tried = union(case.closes for case in step.cases)
            choice = names(board.squares(tried | step.places), board.puzzle.n, "or")
            line = line_names(step.lines, board.puzzle)
            told.append(replace(known, text=f"{line} needs a queen on {choice}"))
            told += _tell(step.cases, known, board)
            known = replace(known, dead=(*known.dead, *board.squares(tried)))
        if step.places or step.is_dead_end:
            is_conclusion = told and step is steps[-1]
            text = _placing(step, board) if step.places else _dead_end(step, board.puzzle)
            told.append(replace(known, text=f"so {text}" if is_conclusion else text))
            known = replace(known, queens=(*known.queens, *board.squares(step.places)))
        else:
            told += _ruling_out(step, closed, known, board)
            known = replace(known, dead=(*known.dead, *closed))
    return told


def _sentences(
    steps: Sequence[Deduction], board: Board
) -> list[tuple[Deduction, tuple[Square, ...]]]:
    """Squares that fail for the same reason are told together."""
    sentences = []
    for _, group in groupby(steps, key=lambda step: step.sentence_key):
        alike = list(group)
        closed = board.squares(union(step.closes for step in alike))
        sentences.append((alike[0], closed))
    return sentences


def _placing(step: Deduction, board: Board) -> str:
    name = square_name(board.square(step.places), board.puzzle.n)
    if step.technique is Technique.SEARCH:
        return f"every completion has a queen on {name}, but no short argument shows it"
    if step.technique is Technique.CHOICE:
        return f"no queen is forced, and {name} is one choice that leads to a completion"
    return f"{line_names(step.lines, board.puzzle)} has only {name} left"


def _dead_end(step: Deduction, puzzle: Puzzle) -> str:
    lines = line_names(step.lines, puzzle)
    if step.within:
        within = line_names(step.within, puzzle)
        return f"{lines} need {len(step.lines)} queens, and have only {within} left"
    return f"{lines} has no square left"


def _filling(step: Deduction, puzzle: Puzzle) -> str:
    lines, within = line_names(step.lines, puzzle), line_names(step.within, puzzle)
    noun = within.split()[0]
    if len(step.lines) == 1:
        return f"the queen of {lines} must be in {within}, so the rest of that {noun} is ruled out"
    if noun == "regions":
        return f"{lines} hold only {within}, so the rest of those regions is ruled out"
    return f"the queens of {lines} must be in {within}, so the rest of those {noun} is ruled out"


def _outcome(end: Deduction, puzzle: Puzzle) -> str:
    """What a supposed queen would do in the end."""
    lines = line_names(end.lines, puzzle)
    if end.within:
        return f"leave {lines} only {line_names(end.within, puzzle)} for {len(end.lines)} queens"
    if len(end.lines) == 2:
        return f"leave {lines} only squares that attack each other"
    return f"leave {lines} no square"


def _ruling_out(
    step: Deduction, squares: Sequence[Square], known: Inference, board: Board
) -> list[Inference]:
    puzzle = board.puzzle
    dead = (*known.dead, *squares)
    if not step.follows:
        return [replace(known, text=_filling(step, puzzle), dead=dead)]
    tried = names(squares, puzzle.n, "or")
    if step.technique is Technique.CASES:
        supposed = replace(known, queens=(*known.queens, *squares))
        *inner, last = _tell(step.follows, replace(supposed, depth=known.depth + 1), board)
        last = replace(last, text=f"{last.text}, which rules out {tried}")
        return [replace(supposed, text=f"suppose a queen on {tried}", line=None), *inner, last]
    *moves, end = step.follows
    forced = {board.square(move.places): move.lines for move in moves}
    outcome = _outcome(end, puzzle)
    if forced:
        chain = ", then ".join(
            f"{square_name(square, puzzle.n)}, the last square in {line_names(lines, puzzle)}"
            for square, lines in forced.items()
        )
        outcome = f"force {chain}, and {outcome}"
    queens = (*known.queens, squares[0], *forced)  # The first stands for all that are alike.
    return [replace(known, text=f"a queen on {tried} would {outcome}", queens=queens, dead=dead)]
