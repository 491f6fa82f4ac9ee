"""The solver's side of a hint: which open squares lie on a completion, and how many."""

import time
from collections import Counter, deque
from typing import NamedTuple

from queenslab.core.answers import Task
from queenslab.core.puzzle import Columns, Puzzle, Square
from queenslab.core.symmetry import kept_symmetries
from queenslab.hints.cases import Cases
from queenslab.hints.deductions import Deduction, length_of
from queenslab.hints.incremental_sat import IncrementalSat, SatWithLookahead
from queenslab.hints.reasoning import Reasoner
from queenslab.models.reduced import Reduced
from queenslab.runners.isolation.events import Emit, Phase
from queenslab.runners.loading.driver import Found, Undecided
from queenslab.runners.running.perform import perform
from queenslab.runners.tasks.job import Job

_FIRST_CONFLICTS = 2_000
_MAX_REASON_LENGTH = 24
_TALLY_SECONDS = 0.1


class Completion(NamedTuple):
    board: Columns


class NoMore(NamedTuple):
    """Every completion has been reported."""


class Dead(NamedTuple):
    square: Square


class HeatMap(NamedTuple):
    counts: Counter[Square]
    total: int
    is_final: bool


class Suggestion(NamedTuple):
    """A queen to place. `steps` is empty if no short reasoning leads to it."""

    square: Square
    is_forced: bool
    steps: tuple[Deduction, ...] = ()


def find_backbone(puzzle: Puzzle, heatmap: bool, emit: Emit) -> None:
    solver, boards = _first_two(puzzle, emit)
    if solver is None or len(boards) < 2:
        return
    dead = _find_dead(puzzle, solver, boards, emit)
    if heatmap:
        _count_through_squares(puzzle.adding(blocks=dead), emit)


def suggest(puzzle: Puzzle, emit: Emit) -> None:
    solver, boards = _first_two(puzzle, emit)
    if solver is None or not boards or not solver.squares:
        return None
    steps = Reasoner(puzzle).next_queen()
    if steps and steps[-1].square and length_of(steps) <= _MAX_REASON_LENGTH:
        return emit(Suggestion(steps[-1].square, True, tuple(steps)))
    # The tightest row first, since that is where a person would look.
    candidates = Reduced(puzzle).candidates
    queens = [(row, boards[0][row]) for row in sorted(candidates, key=lambda r: len(candidates[r]))]
    for row, column in queens:
        if all(board[row] == column for board in boards):
            if (other := solver.completion(empty=[(row, column)])) is None:
                # A long chain is better than no reason.
                steps = Cases(puzzle).leaving_only((row, column)) or steps or []
                square = steps[-1].square if steps else None
                return emit(Suggestion(square or (row, column), True, tuple(steps)))
            boards.append(other)
    return emit(Suggestion(queens[0], False))


def _first_two(puzzle: Puzzle, emit: Emit) -> tuple[IncrementalSat | None, list[Columns]]:
    solver = None if Reduced(puzzle).obstacle() else SatWithLookahead(puzzle, emit)
    boards: list[Columns] = []
    while len(boards) < 2:
        if solver is None or (board := solver.completion()) is None:
            emit(NoMore())
            break
        emit(Completion(board))
        boards.append(board)
        solver.forbid(enumerate(board))
    return solver, boards


def _find_dead(
    puzzle: Puzzle, solver: IncrementalSat, boards: list[Columns], emit: Emit
) -> list[Square]:
    """Each completion settles all of its squares, so most are never asked about."""
    symmetries = kept_symmetries(puzzle)
    unseen = set(solver.squares).difference(*map(enumerate, boards))
    waiting = deque((square, _FIRST_CONFLICTS) for square in sorted(unseen))
    dead = []
    while waiting:
        square, conflicts = waiting.popleft()
        if square not in unseen:
            continue
        solver.prefer(unseen)
        try:
            board = solver.completion([square], conflicts=conflicts)
        except Undecided:  # Easy squares first, so that a time limit leaves few undecided.
            waiting.append((square, min(4 * conflicts, 2**30)))
            continue
        if board is None:
            unseen.remove(square)
            solver.forbid([square])
            dead.append(square)
            emit(Dead(square))
            continue
        for image in {symmetry.solution(board) for symmetry in symmetries}:
            unseen.difference_update(enumerate(image))
            emit(Completion(image))
    return dead


def _count_through_squares(puzzle: Puzzle, emit: Emit) -> None:
    counts: Counter[Square] = Counter()
    total, due = 0, 0.0

    def tally(event: object) -> None:
        nonlocal total, due
        if isinstance(event, Phase):
            emit(event)
        elif isinstance(event, Found):
            counts.update(enumerate(event.board))
            total += 1
            if time.monotonic() > due:
                emit(HeatMap(counts, total, False))
                due = time.monotonic() + _TALLY_SECONDS

    if perform(Job(puzzle, Task.LIST), tally).count is not None:
        emit(HeatMap(counts, total, True))
