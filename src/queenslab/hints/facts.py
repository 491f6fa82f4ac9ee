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
            self.has_all, self.dead, self.undecided = True, self.undecided, set()
            counts = Counter(queen for board in self.boards for queen in enumerate(board))
            self.heat = HeatMap(counts, len(self.boards), True)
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
        return len(self.boards) == 1 if self.has_all or len(self.boards) > 1 else None

    def forced(self) -> list[Square]:
        """The squares that are alone in their row or column once the dead ones are gone."""
        if not self.boards:
            return []
        left = [square for square in self.open if square not in self.dead]
        in_row, in_column = Counter(r for r, _ in left), Counter(c for _, c in left)
        return [(r, c) for r, c in left if in_row[r] == 1 or in_column[c] == 1]


def verdict(
    puzzle: Puzzle,
    status: Status,
    unique: bool | None,
    moves: Sequence[Square] | None = None,
    crosses: Sequence[Square] = (),
) -> str:
    """Such as "n=8, 2 queens given: several completions"."""
    words = {True: "exactly one completion", False: "several completions"}
    if status is Status.SOLVED:
        found = "at least one completion" if unique is None else words[unique]
    else:
        found = "impossible, no completion exists" if status is Status.IMPOSSIBLE else "unknown"
    made = "" if moves is None else f", {counted(len(moves), 'move')} made"
    if crosses:
        made += f", {counted(len(crosses), 'cross')} made"
    return f"{puzzle.describe()}{made}: {found}"
