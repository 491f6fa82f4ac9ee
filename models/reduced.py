"""What is left of a puzzle once its givens are placed. This is all that a model sees."""

from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, islice, pairwise
from typing import Any

from queenslab.puzzle import Puzzle, Solution, Square, column_name, row_name, square_name
from queenslab.stable_random import StableRandom

_MAX_SCANNED_ROWS = 3_000  # Looking for a starved line is quadratic at worst.
_MAX_LISTED_ROWS = 10_000


class Reduced:
    """The rows and columns that still need a queen, and the squares still open."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self.n = puzzle.n
        self.rows = _without(puzzle.n, {row for row, _ in puzzle.queens})
        self.columns = _without(puzzle.n, {column for _, column in puzzle.queens})
        self.closed_sums = {r + c for r, c in puzzle.queens}.union(puzzle.sums)
        self.closed_differences = {r - c for r, c in puzzle.queens}.union(puzzle.differences)
        self._blocks = set(puzzle.blocks)

    def is_open(self, row: int, column: int) -> bool:
        """For a square where an empty row meets an empty column."""
        return not (
            row + column in self.closed_sums
            or row - column in self.closed_differences
            or (row, column) in self._blocks
        )

    @cached_property
    def candidates(self) -> dict[int, list[int]]:
        """Each empty row's open columns, in the order of `rows` and of `columns`."""
        columns = list(self.columns)
        return {row: [c for c in columns if self.is_open(row, c)] for row in self.rows}

    def squares(self) -> Iterator[Square]:
        """The open squares, row by row."""
        return ((row, column) for row, columns in self.candidates.items() for column in columns)

    def lines(self) -> tuple[list[list[Square]], list[list[Square]]]:
        """The open squares of each empty row and column, and those of each diagonal."""
        rows: dict[int, list[Square]] = {row: [] for row in self.rows}
        columns: dict[int, list[Square]] = {column: [] for column in self.columns}
        sums: dict[int, list[Square]] = defaultdict(list)
        differences: dict[int, list[Square]] = defaultdict(list)
        for square in self.squares():
            row, column = square
            for line in rows[row], columns[column], sums[row + column], differences[row - column]:
                line.append(square)
        return [*rows.values(), *columns.values()], [*sums.values(), *differences.values()]

    def shuffled(self, seed: int) -> "Reduced":
        """The same puzzle, with its rows and columns in another order than increasing."""
        other, rng = Reduced(self.puzzle), StableRandom(seed)
        other.rows, other.columns = rng.shuffled(self.rows), rng.shuffled(self.columns)
        return other

    def whole_board(self, columns: Sequence[int]) -> Solution:
        """The givens together with one column for each empty row."""
        if isinstance(self.rows, range):
            return columns
        if isinstance(self.rows, _Remaining):
            compact, rest = array("i"), iter(columns)
            for row, column in self.puzzle.queens:
                compact.extend(chain(islice(rest, row - len(compact)), [column]))
            compact.extend(rest)
            return compact
        board = self._givens_by_row.copy()
        for row, column in zip(self.rows, columns, strict=True):
            board[row] = column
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
        if clash := self._clashing_givens() or self._misplaced_given():
            return clash
        return self.starved_line() if len(self.rows) <= _MAX_SCANNED_ROWS else None

    def _clashing_givens(self) -> str | None:
        for line, a, b in ("row", 1, 0), ("column", 0, 1), ("diagonal", 1, 1), ("diagonal", 1, -1):
            holder: dict[int, Square] = {}
            for queen in self.puzzle.queens:
                other = holder.setdefault(a * queen[0] + b * queen[1], queen)
                if other != queen:
                    pair = f"{square_name(other, self.n)} and {square_name(queen, self.n)}"
                    return f"the given queens on {pair} attack each other along a {line}"
        return None

    def _misplaced_given(self) -> str | None:
        sums, differences = set(self.puzzle.sums), set(self.puzzle.differences)
        for queen in self.puzzle.queens:
            blocked = queen in self._blocks
            if blocked or queen[0] + queen[1] in sums or queen[0] - queen[1] in differences:
                place = "a blocked square" if blocked else "an excluded diagonal"
                return f"the given queen on {square_name(queen, self.n)} is on {place}"
        return None

    def starved_line(self) -> str | None:
        for row in self.rows:
            if not any(self.is_open(row, column) for column in self.columns):
                return f"{row_name(row, self.n)} has no open square"
        for column in self.columns:
            if not any(self.is_open(row, column) for row in self.rows):
                return f"{column_name(column, self.n)} has no open square"
        return None


class _Remaining(Sequence[int]):
    """The lines of a huge board but for a few. A list would take 36 bytes for each."""

    def __init__(self, n: int, taken: set[int]) -> None:
        self._n, self._taken = n, sorted(taken)

    def __len__(self) -> int:
        return self._n - len(self._taken)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(place := range(len(self))[index], range):
            return [self[each] for each in place]
        taken = self._taken
        return place + bisect_right(range(len(taken)), place, key=lambda i: taken[i] - i)

    def __iter__(self) -> Iterator[int]:
        gaps = pairwise([-1, *self._taken, self._n])
        return chain.from_iterable(range(before + 1, after) for before, after in gaps)


def _without(n: int, taken: set[int]) -> Sequence[int]:
    if not taken:
        return range(n)
    remaining = _Remaining(n, taken)
    return remaining if len(remaining) > _MAX_LISTED_ROWS else list(remaining)


class Unreduced(Reduced):
    """The puzzle as given. Nothing is settled for the model, and its boards are already whole."""

    def __init__(self, puzzle: Puzzle) -> None:
        super().__init__(Puzzle(puzzle.n))
        self.puzzle = puzzle

    def whole_board(self, columns: Sequence[int]) -> Solution:
        return columns

    def obstacle(self) -> None:
        return None
