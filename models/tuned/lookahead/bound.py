"""The weighted bound: one weighting of the lines can show that a position has no completion.

Give each empty column, and each diagonal with an open square, a whole-number weight of either
sign. A square weighs the sum of its column and its two diagonals.

Why it is sound. Suppose that k more queens complete the position, and add up their squares.

1. There is one in each empty row, so the total is at most that of the rows' heaviest open squares.
2. The total is exactly that of the lines that they use. Those are all the empty columns, and in
   each direction k distinct diagonals that have an open square. The numbers of those diagonals,
   row + column or row - column, add up to a known total, since each empty row and column is used
   once. So the queens weigh at least the columns and the lightest such set in each direction.

If the second bound exceeds the first, no such queens exist. This holds for any weights at all, so
it does not matter how they were found. The budget is the special case of quadratic weights.

Nothing overflows: weights are clipped to 2**30, and no sum here has more than a few thousand terms.
"""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np

from queenslab.models.tuned.compiled.compiling import Array, Table, Words, kernel, natural

MAX_WEIGHT = 1 << 30
_MAX_TABLE, _MAX_LINES = 10_000_000, 1_000  # A certificate allows no larger table.
_UNREACHED = 1 << 60


class Direction(NamedTuple):
    lines: slice
    numbers: Array
    """Each diagonal's row + column, or row - column, in increasing order."""
    total: int
    """What the numbers of the queens' diagonals add up to."""


class Position:
    """Open squares, with their lines numbered: empty rows, empty columns, sums, differences."""

    def __init__(self, rows: Sequence[int], columns: Sequence[int], squares: Array) -> None:
        self.rows, self.columns, self.squares = rows, columns, squares
        self.queens = k = len(rows)
        down, across = squares.T
        of_square = [np.searchsorted(rows, down), k + np.searchsorted(columns, across)]
        self.directions = []
        self.lines = 2 * k
        for sign in 1, -1:
            numbers, places = np.unique(down + sign * across, return_inverse=True)
            of_square.append(self.lines + places)
            own = slice(self.lines, self.lines + len(numbers))
            self.directions.append(Direction(own, numbers, sum(rows) + sign * sum(columns)))
            self.lines = own.stop
        self.lines_of_square = np.stack(of_square, axis=1)

    @property
    def fits_the_table(self) -> bool:
        """Whether the knapsack's table fits. It grows with the rows and the diagonals' spread."""
        k = self.queens
        tables = ((len(x.numbers) - k + 1) * k * self._excess(x) for x in self.directions)
        return len(self.squares) > 0 and self.lines <= _MAX_LINES and max(tables) <= _MAX_TABLE

    def _excess(self, direction: Direction) -> int:
        """How far the required total exceeds that of the k lowest diagonals, for k queens."""
        return direction.total - int(direction.numbers[: self.queens].sum())

    def weigh(self, weights: Array) -> tuple[bool, list[Array]]:
        """Whether these weights rule out every completion, and the lightest sets' lines."""
        k = self.queens
        weights = np.clip(weights, -MAX_WEIGHT, MAX_WEIGHT).astype(np.int64)
        heaviest = np.full(k, -3 * MAX_WEIGHT, dtype=np.int64)
        rows, others = self.lines_of_square[:, 0], self.lines_of_square[:, 1:]
        np.maximum.at(heaviest, rows, weights[others].sum(axis=1))
        least = int(weights[k : 2 * k].sum())
        sets = []
        for direction in self.directions:
            lines, numbers, excess = direction.lines, direction.numbers, self._excess(direction)
            if excess < 0 or len(numbers) < k:
                return True, []
            table = np.full((k + 1, excess + 1), _UNREACHED, dtype=np.int64)
            took = np.zeros((len(numbers) - k + 1, k + 1, excess + 1), dtype=np.bool_)
            chosen = np.zeros(len(numbers), dtype=np.bool_)
            least += _lightest_set(weights[lines], numbers, table, took, chosen)
            sets.append(lines.start + np.flatnonzero(chosen))
        return least > int(heaviest.sum()), sets


@kernel
def _lightest_set(
    weights: Words,
    numbers: Words,
    table: Table,
    took: Annotated[Array, "b1[:, :, ::1]"],
    chosen: Annotated[Array, "b1[::1]"],
) -> int:
    """Mark in `chosen` the lightest set of diagonals with the required size and total: a knapsack.

    `table[count, excess]` is the least weight of `count` diagonals whose numbers add up to `excess`
    more than the lowest `count` do. Returns the set's weight, which is enormous if there is none.
    """
    wanted, excess = table.shape[0] - 1, table.shape[1] - 1
    table[0, 0] = 0
    for skipped in range(len(took)):
        for count in range(1, wanted + 1):
            index = skipped + count - 1
            added = numbers[index] - numbers[count - 1]
            here, fewer = table[count], table[count - 1]
            marks = took[skipped, count]
            for at in range(added, excess + 1):
                old, new = here[natural(at)], fewer[natural(at - added)] + weights[index]
                marks[natural(at)] = new < old
                here[natural(at)] = min(old, new)
    least: int = table[wanted, excess]
    for index in range(len(numbers) - 1, -1, -1):
        if index + 1 >= wanted and took[index + 1 - wanted, wanted, excess]:
            chosen[index] = True
            wanted -= 1
            excess -= numbers[index] - numbers[wanted]
        if wanted == 0:
            break
    return least
