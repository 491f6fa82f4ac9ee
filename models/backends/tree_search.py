"""What the textbook's tree searches work on: a board that counts each step, and tells an observer.

The searches themselves are in textbook/.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from queenslab import Effort, Reduced, Settings, Square, Visit
from queenslab.core.rules import Line
from queenslab.errors import require_one_of
from queenslab.models.backends.backtrack import allow_a_call_for_each_row
from queenslab.models.backends.lines import Lines
from queenslab.models.registry import VALUE_ORDERS
from queenslab.models.steps import Action, Step

Domains = dict[int, list[int]]
"""The columns still open in each empty row, from the top row down."""
Solutions = Iterator[list[int]]

_REMEMBERED_SQUARES = 1024  # All of them up to n=32. On a large board that would take gigabytes.


class TreeSearch:
    """A puzzle, the function that searches it, and the order in which to try a row's squares."""

    def __init__(
        self, puzzle: Reduced, algorithm: Callable[["Board", Domains], Solutions], values: str
    ) -> None:
        require_one_of("value order", values, VALUE_ORDERS)
        allow_a_call_for_each_row(puzzle)
        self.puzzle = puzzle
        self.lines = Lines(puzzle)
        self.algorithm, self.values = algorithm, values

    @staticmethod
    def from_the_left(values: str = "left", **other_options: str) -> bool:
        return values == "left"


class Board:
    """The queens that the search has placed."""

    def __init__(self, model: TreeSearch, settings: Settings) -> None:
        self.queens: list[Square] = []
        self.effort = {"placements": 0, "rejections": 0, "removals": 0, "dead_ends": 0}
        self.attacked_by = lru_cache(_REMEMBERED_SQUARES)(self._attacked_by)
        self._n = model.puzzle.n
        self._lines, self._values = model.lines, model.values
        self._observer = settings.on_step

    def _attacked_by(self, queen: Square) -> frozenset[Square]:
        """The squares of other rows that share a line with this one."""
        lines = (self._lines.squares[line] for line in self._lines.through[queen])
        return frozenset(square for line in lines for square in line if square[0] != queen[0])

    def attacked_by_all(self, queens: Iterable[Square], domains: Domains) -> list[Square]:
        """The squares of the domains that every one of these attacks, row by row."""
        attacked = frozenset.intersection(*map(self.attacked_by, queens))
        return sorted((row, column) for row, column in attacked if column in domains.get(row, ()))

    def ordered(self, row: int, domains: Domains) -> list[int]:
        """The row's squares in the order to try them. Ties go to the left."""

        def distance_from_the_middle(column: int) -> int:
            return abs(2 * column - (self._n - 1))

        def squares_ruled_out(column: int) -> int:
            return len(self.attacked_by_all([(row, column)], domains))

        if self._values == "middle":
            return sorted(domains[row], key=distance_from_the_middle)
        if self._values == "least":
            return sorted(domains[row], key=squares_ruled_out)
        return domains[row]

    def wiped_out(self, domains: Domains) -> Line | None:
        """A row or group that needs a queen, and has no square in the domains."""
        for row, columns in domains.items():
            if not columns:
                return "row", row
        for number, squares in self._lines.groups.items():
            has_a_square = any(column in domains.get(row, ()) for row, column in squares)
            if not has_a_square and squares.isdisjoint(self.queens):
                return "exactly_one", number
        return None

    def place(self, queen: Square) -> None:
        self.queens.append(queen)
        self.effort["placements"] += 1
        if self._observer:
            self._observer(Step(Action.PLACE, len(self.queens), *queen))

    def undo(self) -> None:
        """Take back the last queen."""
        queen = self.queens.pop()
        if self._observer:
            self._observer(Step(Action.UNDO, len(self.queens), *queen))

    def reject(self, square: Square, attacker: Square) -> None:
        self.effort["rejections"] += 1
        if self._observer:
            self._observer(Step(Action.REJECT, len(self.queens), *square, attacker))

    def remove(
        self,
        square: Square,
        domains: Domains,
        attacker: Square | None = None,
        cause: int | None = None,
    ) -> None:
        """Take a square out of its domain, because of a queen or of a row."""
        row, column = square
        domains[row].remove(column)
        self.effort["removals"] += 1
        if self._observer:
            depth = len(self.queens)
            self._observer(Step(Action.REMOVE, depth, row, column, attacker, cause=cause))

    def dead_end(self, line: Line) -> None:
        self.effort["dead_ends"] += 1
        if not self._observer:
            return
        kind, number = line
        if kind == "row":
            self._observer(Step(Action.DEAD_END, len(self.queens), row=number))
        else:
            self._observer(Step(Action.DEAD_END, len(self.queens), group=number))

    def solution(self) -> list[int]:
        if self._observer:
            self._observer(Step(Action.SOLUTION, len(self.queens)))
        return [column for _, column in sorted(self.queens)]


def search(model: TreeSearch, visit: Visit, settings: Settings) -> Effort:
    board = Board(model, settings)
    domains = {row: columns.copy() for row, columns in model.puzzle.candidates.items()}
    for solution in model.algorithm(board, domains):
        if not visit(solution):
            break
    return board.effort


def size(model: TreeSearch) -> Effort:
    return {"variables": len(model.puzzle.rows)}
