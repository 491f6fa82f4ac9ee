"""The solver's side of a next step: it knows the completions, and looks for a person's reason."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from queenslab.core.puzzle import Puzzle, Square
from queenslab.hints.backbone import Completions
from queenslab.hints.cases import Cases
from queenslab.hints.deductions import Deduction, Technique, length_of, placing
from queenslab.hints.position import Board, Position, bits
from queenslab.hints.rating import rate
from queenslab.hints.reasoning import simplest_step, way_to_a_queen
from queenslab.hints.steps import HintStep, hint_step
from queenslab.hints.wording import Inference, inferences, joined
from queenslab.runners.isolation.events import Emit, ignore

_MAX_REASON_LENGTH = 24  # Past this many deductions, a split into cases may be shorter.
_FORCED_QUEENS_TRIED = 4  # Cases are sought only in the lines of this many.


class Suggestion(NamedTuple):
    """A queen to place. `inferences` is empty if no short reasoning leads to it."""

    square: Square
    is_forced: bool
    reason: str
    inferences: tuple[Inference, ...]


def suggest_queen(puzzle: Puzzle, emit: Emit) -> None:
    completions = Completions(puzzle, emit)
    if not completions.boards or len(puzzle.queens) == puzzle.n:
        return
    board = Board(puzzle)
    steps = _argument_for_a_queen(board.start(), completions)
    clauses = inferences(steps, board, puzzle.queens)
    last = steps[-1]
    is_argued = last.technique not in (Technique.SEARCH, Technique.CHOICE)
    is_forced = last.technique is not Technique.CHOICE
    emit(
        Suggestion(
            board.square(last.places), is_forced, joined(clauses), clauses if is_argued else ()
        )
    )


def suggest_deduction(puzzle: Puzzle, emit: Emit) -> None:
    completions = Completions(puzzle, emit)
    if completions.boards:
        for step in islice(_steps(puzzle, completions), 1):
            emit(step)


def walk_through(puzzle: Puzzle, emit: Emit) -> None:
    completions = Completions(puzzle, emit)
    if len(completions.boards) == 1:
        emit(rate(puzzle))
    if completions.boards:
        for step in _steps(puzzle, completions):
            emit(step)


def _argument_for_a_queen(position: Position, completions: Completions) -> list[Deduction]:
    chain = way_to_a_queen(position)
    if chain and length_of(chain) <= _MAX_REASON_LENGTH:
        return chain
    forced = next(_forced_queens(position, completions), None)
    if forced is None:
        return [_choice(position, completions)]
    # A long chain is better than no reason.
    return Cases(position).leaving_only(forced.places) or chain or [forced]


def _steps(puzzle: Puzzle, completions: Completions) -> Iterator[HintStep]:
    position = Board(puzzle).start()
    queens = list(puzzle.queens)
    while position.lines:
        alike = simplest_step(position) or [_last_resort(position, completions)]
        step = hint_step(alike, position, queens)
        yield step
        for deduction in alike:
            position = deduction.applied_to(position)
        if step.places:
            queens.append(step.places)
        if step.technique is Technique.CHOICE:
            completions = Completions(puzzle.adding(queens), ignore)


def _last_resort(position: Position, completions: Completions) -> Deduction:
    """The other squares in a forced queen's line are dead, so cases may show it of one."""
    forced = list(islice(_forced_queens(position, completions), _FORCED_QUEENS_TRIED))
    if not forced:
        return _choice(position, completions)
    dead = [bit for step in forced for bit in bits(position.lines[step.lines[0]] & ~step.places)]
    return Cases(position).ruling_out_one(list(dict.fromkeys(dead))) or forced[0]


def _forced_queens(position: Position, completions: Completions) -> Iterator[Deduction]:
    """For each line that has one, the queen that all completions share."""
    board = position.board
    open_squares = set(board.squares(position.open))
    queens = [queen for queen in enumerate(completions.boards[0]) if queen in open_squares]
    on_board = {board.bit(queen): queen for queen in queens}
    for line in position.tightest_lines():
        bit = next(bit for bit in on_board if bit & position.lines[line])
        if completions.all_have(on_board[bit]):
            yield placing(position, Technique.SEARCH, line, bit)


def _choice(position: Position, completions: Completions) -> Deduction:
    """The first completion's queen in the tightest row."""
    row = next(number for kind, number in position.tightest_lines() if kind == "row")
    queen = row, completions.boards[0][row]
    return placing(position, Technique.CHOICE, ("row", row), position.board.bit(queen))
