"""The solver's side of a hint: which open squares lie on a completion, and how many."""

import time
from collections import Counter, deque
from collections.abc import Sequence
from typing import NamedTuple

from queenslab.core.answers import Task
from queenslab.core.puzzle import Columns, Puzzle, Square
from queenslab.core.symmetry import kept_symmetries
from queenslab.hints.incremental_sat import IncrementalSat, SatWithLookahead
from queenslab.hints.rating import rate
from queenslab.models.reduced import Reduced
from queenslab.runners.isolation.events import Emit, Phase
from queenslab.runners.loading.driver import Found, Undecided
from queenslab.runners.running.perform import perform
from queenslab.runners.tasks.job import Job

_FIRST_CONFLICTS = 2_000  # For a square's first question. Each later one gets four times as many.
_MAX_CONFLICTS = 2**30  # The solvers hold the number in 32 bits.
_TALLY_SECONDS = 0.1  # Between two reports of a heat map.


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


class Completions:
    """Reports a puzzle's first two completions, and keeps the solver for further questions."""

    def __init__(self, puzzle: Puzzle, emit: Emit) -> None:
        self.solver = None if Reduced(puzzle).obstacle() else SatWithLookahead(puzzle, emit)
        self.boards: list[Columns] = []
        while len(self.boards) < 2:
            board = self.solver.completion() if self.solver else None
            if self.solver is None or board is None:
                emit(NoMore())
                break
            emit(Completion(board))
            self.boards.append(board)
            self.solver.forbid(enumerate(board))

    def all_have(self, queen: Square) -> bool:
        row, column = queen
        if any(board[row] != column for board in self.boards):
            return False
        return not self._finds_another(empty=[queen])

    def none_has(self, queen: Square) -> bool:
        row, column = queen
        if any(board[row] == column for board in self.boards):
            return False
        if self.solver is None or queen not in self.solver.formula.queen:  # The square is closed.
            return True
        return not self._finds_another(queens=[queen])

    def _finds_another(self, queens: Sequence[Square] = (), empty: Sequence[Square] = ()) -> bool:
        if self.solver is None or len(self.boards) < 2:  # Then all are known.
            return False
        if other := self.solver.completion(queens, empty):
            self.boards.append(other)
        return other is not None


def find_backbone(puzzle: Puzzle, heatmap: bool, emit: Emit) -> None:
    completions = Completions(puzzle, emit)
    if len(completions.boards) == 1:
        emit(rate(puzzle))
    elif completions.solver and completions.boards:
        dead = _find_dead(puzzle, completions.solver, completions.boards, emit)
        if heatmap:
            _count_through_squares(puzzle.adding(blocks=dead), emit)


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
            waiting.append((square, min(4 * conflicts, _MAX_CONFLICTS)))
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
    total = 0
    due = 0.0

    def tally(event: object) -> None:
        nonlocal total, due
        if isinstance(event, Phase):
            emit(event)
        elif isinstance(event, Found):
            counts.update(enumerate(event.board))
            total += 1
            if time.monotonic() > due:
                emit(HeatMap(counts, total, is_final=False))
                due = time.monotonic() + _TALLY_SECONDS

    if perform(Job(puzzle, Task.LIST), tally).count is not None:
        emit(HeatMap(counts, total, is_final=True))
