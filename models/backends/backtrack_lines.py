"""What a hand-written search under any rules starts from. A set of lines is the bits of an int."""

from collections import defaultdict
from typing import NamedTuple

from queenslab import Effort, Reduced, Square
from queenslab.models.backends.backtrack import allow_a_call_for_each_row


class Row(NamedTuple):
    squares: list[tuple[int, int, int]]
    """Each open square's column, the lines through it, and its weight. The cheapest are first."""
    due: int
    """The lines that need a queen, and have no square after this row."""


def build(puzzle: Reduced) -> list[Row]:
    allow_a_call_for_each_row(puzzle)
    exactly_one, at_most_one = puzzle.lines()
    through: dict[Square, int] = defaultdict(int)
    for index, line in enumerate(exactly_one + at_most_one):
        for square in line:
            through[square] |= 1 << index
    due: dict[int, int] = defaultdict(int)
    for index, line in enumerate(exactly_one):
        last_row, _ = line[-1]
        due[last_row] |= 1 << index
    rows = []
    for row, columns in puzzle.candidates.items():
        weights = puzzle.weights[row] if puzzle.weights else [0] * puzzle.n
        cheapest_first = sorted(columns, key=weights.__getitem__)
        squares = [(column, through[row, column], weights[column]) for column in cheapest_first]
        rows.append(Row(squares, due[row]))
    return rows


def size(rows: list[Row]) -> Effort:
    return {"variables": len(rows)}
