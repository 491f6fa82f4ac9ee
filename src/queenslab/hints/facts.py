"""What is known of a puzzle's completions, gathered from the solver's reports."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from queenslab._util.text import counted
from queenslab.checking.board import require_solution
from queenslab.core.answers import Status
from queenslab.core.puzzle import Columns, Puzzle, Square
from queenslab.core.theorems import impossible_by_theorem
from queenslab.errors import UnsupportedError
from queenslab.hints.backbone import Completion, Dead, HeatMap, NoMore
from queenslab.hints.guiding import Suggestion
from queenslab.hints.rating import Rating
from queenslab.hints.steps import HintStep
from queenslab.models.reduced import Reduced
from queenslab.runners.isolation.events import Ending

MAX_HINT_ROWS = 200


class HintFacts:
    """It starts with every open square undecided, and `note` takes in each report."""

    def __init__(self, puzzle: Puzzle) -> None:
        rows_left = puzzle.n - len({row for row, _ in puzzle.queens})
        self.theorem = impossible_by_theorem(puzzle)
        """Why there is no completion, if that needs no solver."""
        is_too_large = rows_left > MAX_HINT_ROWS
        if is_too_large and not self.theorem:
            raise UnsupportedError(
                f"hint takes up to {MAX_HINT_ROWS} empty rows, not {rows_left:,}"
            )
        self._puzzle = puzzle
        self.open = [] if is_too_large else list(Reduced(puzzle).squares())
        self.undecided = set(self.open)
        self.dead: set[Square] = set()
        self.boards: list[Columns] = []
        """The first two completions."""
        self.has_all = False
        """Whether there are no others."""
        self.heat: HeatMap | None = None
        self.suggestion: Suggestion | None = None
        self.steps: list[HintStep] = []
        self.rating: Rating | None = None
        self.stopped: str | None = None
        if self.theorem:
            self.note(NoMore())

    def note(self, message: Any) -> None:
        if isinstance(message, Completion):
            require_solution(self._puzzle, message.board)
            self.boards = [*self.boards, message.board][:2]
            self.undecided.difference_update(enumerate(message.board))
        elif isinstance(message, Dead):
            self.undecided.remove(message.square)
            self.dead.add(message.square)
        elif isinstance(message, NoMore):
            self.has_all = True
            self.dead = self.undecided
            self.undecided = set()
            counts = Counter(queen for board in self.boards for queen in enumerate(board))
            self.heat = HeatMap(counts, len(self.boards), is_final=True)
        elif isinstance(message, HeatMap):
            self.heat = message
        elif isinstance(message, Suggestion):
            self.suggestion = message
        elif isinstance(message, HintStep):
            self.steps.append(message)
        elif isinstance(message, Rating):
            self.rating = message
        elif isinstance(message, Ending):
            self.stopped = message.reason

    @property
    def status(self) -> Status:
        if self.boards:
            return Status.SOLVED
        return Status.IMPOSSIBLE if self.has_all else Status.UNKNOWN

    @property
    def unique(self) -> bool | None:
        """None until it is known."""
        if len(self.boards) > 1:
            return False
        if self.has_all:
            return len(self.boards) == 1
        return None

    def forced(self) -> list[Square]:
        """The squares that are alone in their row or column once the dead ones are gone."""
        if not self.boards:
            return []
        left = [square for square in self.open if square not in self.dead]
        in_row = Counter(row for row, _ in left)
        in_column = Counter(column for _, column in left)
        return [(row, column) for row, column in left if in_row[row] == 1 or in_column[column] == 1]


def verdict(
    puzzle: Puzzle,
    status: Status,
    unique: bool | None,
    moves: Sequence[Square] | None = None,
    crosses: Sequence[Square] = (),
) -> str:
    """Such as "n=8, 2 queens given: several completions"."""
    if status is Status.UNKNOWN:
        found = "unknown"
    elif status is Status.IMPOSSIBLE:
        found = "impossible, no completion exists"
    elif unique is None:
        found = "at least one completion"
    elif unique:
        found = "exactly one completion"
    else:
        found = "several completions"
    made = "" if moves is None else f", {counted(len(moves), 'move')} made"
    if crosses:
        made += f", {counted(len(crosses), 'cross')} made"
    return f"{puzzle.describe()}{made}: {found}"
