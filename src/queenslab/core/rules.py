"""A puzzle's lines: groups of squares with exactly one queen, or with at most one.

Models, hints and exports all take the rules from here. The checker states them again by itself.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import starmap
from operator import add, sub

from queenslab.core.puzzle import Puzzle, Square

Line = tuple[str, int]
"""Its kind and its number, such as ("row", 3)."""

# Each kind of line, with the number of the one through a row and a column.
_KINDS: dict[str, Callable[[int, int], int]] = {
    "row": lambda row, column: row,
    "column": lambda row, column: column,
    "sum": add,
    "difference": sub,
}
NEEDS_A_QUEEN = "row", "column"
"""Lines of these kinds have exactly one queen, and all others at most one."""


class Rules:
    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle, self._blocks = puzzle, set(puzzle.blocks)
        self.closed_sums = {*starmap(add, puzzle.queens), *puzzle.sums}
        self.closed_differences = {*starmap(sub, puzzle.queens), *puzzle.differences}

    def lines_through(self, square: Square) -> list[Line]:
        return [(kind, number_of(*square)) for kind, number_of in _KINDS.items()]

    def lines(self, squares: Sequence[Square]) -> dict[Line, list[Square]]:
        """Each line that has any of these squares, with those that it has."""
        found: dict[Line, list[Square]] = {}
        for kind, number_of in _KINDS.items():
            on_line = defaultdict(list)
            for number, square in zip(starmap(number_of, squares), squares, strict=True):
                on_line[number].append(square)
            found |= {(kind, number): each for number, each in on_line.items()}
        return found

    def masks(self, squares: Sequence[Square]) -> defaultdict[Line, int]:
        """`lines` as bit masks, with a bit for each of the squares in turn."""
        found = defaultdict[Line, int](int)
        for kind, number_of in _KINDS.items():
            for index, number in enumerate(starmap(number_of, squares)):
                found[kind, number] |= 1 << index
        return found

    def is_open(self, row: int, column: int) -> bool:
        """For a square where an empty row meets an empty column."""
        return not (
            row + column in self.closed_sums
            or row - column in self.closed_differences
            or (row, column) in self._blocks
        )

    def closed_squares(self) -> list[Square]:
        """The blocked squares, and those of the excluded diagonals."""
        rows, puzzle = range(self._puzzle.n), self._puzzle
        on_lines = {(row, total - row) for total in puzzle.sums for row in rows}
        on_lines |= {(row, row - each) for each in puzzle.differences for row in rows}
        return sorted({square for square in on_lines if square[1] in rows} | self._blocks)

    def clashes(self) -> Iterator[tuple[Square, Square, str]]:
        """The first given on a line with each later one, and the kind of that line."""
        queens = self._puzzle.queens
        for kind, number_of in _KINDS.items():
            first_on: dict[int, Square] = {}
            for number, queen in zip(starmap(number_of, queens), queens, strict=True):
                if first_on.setdefault(number, queen) is not queen:
                    yield first_on[number], queen, kind

    def misplaced(self) -> Iterator[tuple[Square, str]]:
        """Each given on a closed square, with what closes it."""
        sums, differences = set(self._puzzle.sums), set(self._puzzle.differences)
        for queen in self._puzzle.queens:
            if queen in self._blocks:
                yield queen, "a blocked square"
            elif add(*queen) in sums or sub(*queen) in differences:
                yield queen, "an excluded diagonal"


def in_line(one: Square, other: Square) -> bool:
    """Whether queens on these squares attack each other."""
    down, across = abs(one[0] - other[0]), abs(one[1] - other[1])
    return down == 0 or across in (0, down)
