"""What is left of a puzzle once its givens are placed. This is all that a model sees."""

from array import array
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, pairwise
from typing import Any

from queenslab._util.stable_random import StableRandom
from queenslab.core.names import column_name, row_name, square_name
from queenslab.core.puzzle import Puzzle, Solution, Square
from queenslab.core.rules import Line, Rules, line_name, way_of_attack

_MAX_SCANNED_ROWS = 3_000  # Looking for a line with no square is quadratic at worst.
_MAX_LISTED_ROWS = 10_000  # More empty rows than these are not kept in a list.


class Reduced:
    """The rows and columns that still need a queen, and the squares still open."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self.n = puzzle.n
        self.rows = _without(puzzle.n, {row for row, _ in puzzle.queens})
        self.columns = _without(puzzle.n, {column for _, column in puzzle.queens})
        self.rules = Rules(puzzle)
        self.is_open = self.rules.is_open
        self.is_classic = puzzle.is_classic
        self.weights = puzzle.weights

    @cached_property
    def candidates(self) -> dict[int, list[int]]:
        """Each empty row's open columns, in the order of `rows` and of `columns`."""
        columns = list(self.columns)
        return {row: [c for c in columns if self.is_open(row, c)] for row in self.rows}

    def squares(self) -> Iterator[Square]:
        """The open squares, row by row."""
        return ((row, column) for row, columns in self.candidates.items() for column in columns)

    def lines(self) -> tuple[list[list[Square]], list[list[Square]]]:
        """The open squares of each line that needs a queen, and of each that may have one.

        By the classic rules those are the empty rows and columns, and the diagonals.
        """
        lines = self.rules.lines(list(self.squares()))
        needed = [lines.pop(line, []) for line in self.needed_lines()]
        others = list(lines.values())
        if not self.is_classic:  # A line of one square forbids nothing, and other rules have many.
            others = [squares for squares in others if len(squares) > 1]
        return needed, others

    def needed_lines(self) -> list[Line]:
        """The lines that must still get a queen."""
        rows = [("row", row) for row in self.rows]
        columns = [("column", column) for column in self.columns]
        return rows + columns + self.rules.others_needing_a_queen()

    def shuffled(self, seed: int) -> "Reduced":
        """The same puzzle, with its rows and columns in another order than increasing."""
        rng = StableRandom(seed)
        other = Reduced(self.puzzle)
        other.rows = rng.shuffled(self.rows)
        other.columns = rng.shuffled(self.columns)
        return other

    def whole_board(self, columns: Sequence[int]) -> Solution:
        """The givens together with one column for each empty row."""
        if isinstance(self.rows, range):
            return columns
        if isinstance(self.rows, _Remaining):
            return self._compact_board(columns)
        board = self._givens_by_row.copy()
        for row, column in zip(self.rows, columns, strict=True):
            board[row] = column
        return board

    def _compact_board(self, columns: Sequence[int]) -> "array[int]":
        """For a huge board. The rows between two givens are copied as one slice."""
        board, copied = array("i"), 0
        for givens_above, (row, column) in enumerate(self.puzzle.queens):
            empty_rows_above = row - givens_above
            if empty_rows_above > copied:
                board.extend(columns[copied:empty_rows_above])
                copied = empty_rows_above
            board.append(column)
        board.extend(columns[copied:])
        return board

    @cached_property
    def _givens_by_row(self) -> list[int]:
        board = [-1] * self.n
        for row, column in self.puzzle.queens:
            board[row] = column
        return board

    def obstacle(self) -> str | None:
        """Why the puzzle is impossible without any search, if it is."""
        if self.puzzle.is_empty:
            return None
        for one, other, kind in self.rules.clashes():
            pair = f"{square_name(one, self.n)} and {square_name(other, self.n)}"
            return f"the given queens on {pair} attack each other {way_of_attack(kind)}"
        for queen, place in self.rules.misplaced():
            return f"the given queen on {square_name(queen, self.n)} is on {place}"
        return self.wiped_out_line() if len(self.rows) <= _MAX_SCANNED_ROWS else None

    def wiped_out_line(self) -> str | None:
        """A line that needs a queen and has no open square, in words."""
        for row in self.rows:
            if not any(self.is_open(row, column) for column in self.columns):
                return f"{row_name(row, self.n)} has no open square"
        for column in self.columns:
            if not any(self.is_open(row, column) for row in self.rows):
                return f"{column_name(column, self.n)} has no open square"
        if others := self.rules.others_needing_a_queen():
            lines = self.rules.lines(list(self.squares()))
            for line in others:
                if line not in lines:
                    return f"{line_name(line, self.puzzle)} has no open square"
        return None


class _Remaining(Sequence[int]):
    """The lines of a huge board but for a few. A list would take 36 bytes for each."""

    def __init__(self, n: int, taken: set[int]) -> None:
        self._n, self._taken = n, sorted(taken)

    def __len__(self) -> int:
        return self._n - len(self._taken)

    def __getitem__(self, index: Any) -> Any:
        place = range(len(self))[index]  # That resolves a slice or a negative index.
        if isinstance(place, range):
            return [self[each] for each in place]
        # Before the taken line number i there are taken[i] - i remaining ones.
        taken = self._taken
        taken_before = bisect_right(range(len(taken)), place, key=lambda i: taken[i] - i)
        return place + taken_before

    def __iter__(self) -> Iterator[int]:
        gaps = pairwise([-1, *self._taken, self._n])
        return chain.from_iterable(range(before + 1, after) for before, after in gaps)


def _without(n: int, taken: set[int]) -> Sequence[int]:
    if not taken:
        return range(n)
    remaining = _Remaining(n, taken)
    return remaining if len(remaining) > _MAX_LISTED_ROWS else list(remaining)
