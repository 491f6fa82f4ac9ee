"""Random puzzles for benchmarks. They may have any number of completions, including none.

The families follow Gent, Jefferson and Nightingale, "Complexity of n-Queens Completion" (2017).
"""

from __future__ import annotations

from array import array
from bisect import bisect_right
from itertools import accumulate, product
from math import sqrt
from typing import Any

from queenslab._util.stable_random import StableRandom
from queenslab._util.text import counted
from queenslab.core.puzzle import Puzzle, Square
from queenslab.errors import InputError, require_between

MAX_RANDOM_SIZE = 10_000_000
MAX_BLOCKED_SIZE = 1_000
MAX_DIAGONALS_SIZE = 1_000

_RISING, _FALLING = 1, -1
"""The slopes of the diagonals that have one sum, and of those that have one difference."""
_MISSES_BEFORE_SCAN = 200
_MAX_PLAIN_SCAN = 700  # Rows left. Past this, NumPy repays its import.
_RESTART_ROWS = 500_000
"""Fresh starts stop once they have covered about this many rows in all."""


def hard_amount(family: str, n: int) -> int:
    """How many queens, squares or diagonals leave about half of a family's puzzles solvable."""
    # CSPLib's blocked instances leave about seven open squares a line.
    amounts = {
        "completion": n - 2.27 * sqrt(max(n, 0)),
        "blocked": n * (n - 7),
        "diagonals": 1.25 * n - 7,
    }
    return max(0, round(amounts[family]))


def random_completion(n: int, queens: int, seed: int) -> Puzzle:
    """Queens placed one by one, each on a square drawn evenly from those still unattacked."""
    require_between("the size of a random puzzle", n, 1, MAX_RANDOM_SIZE)
    require_between("the number of queens", queens, 0, n)
    rng = StableRandom(seed)
    attempts = _attempts(n)
    for _ in range(attempts):
        placed = _scatter(n, queens, rng)
        if placed is not None:
            return Puzzle(n, ((row, column) for row, column in enumerate(placed) if column >= 0))
    raise InputError(
        f"no room for {counted(queens, 'random queen')} at n={n} in"
        f" {counted(attempts, 'attempt')}; ask for fewer"
    )


def blocked_queens(n: int, min_open: int, seed: int, blocks: int | None = None) -> Puzzle:
    """Squares in random order, each blocked only if its row and column keep `min_open` open.

    Stops after `blocks` squares, or by default when no more can be blocked.
    """
    require_between("the size of a blocked puzzle", n, 1, MAX_BLOCKED_SIZE)
    require_between("the minimum of open squares", min_open, 0, n)
    if blocks is not None:
        require_between("the number of blocked squares", blocks, 0, n * (n - min_open))
    in_row, in_column = [n] * n, [n] * n
    blocked: list[Square] = []
    for row, column in StableRandom(seed).shuffled(product(range(n), repeat=2)):
        if len(blocked) == blocks:
            break
        if in_row[row] > min_open and in_column[column] > min_open:
            in_row[row] -= 1
            in_column[column] -= 1
            blocked.append((row, column))
    if blocks is not None and len(blocked) < blocks:
        raise InputError(
            f"only {len(blocked):,} squares, not {blocks:,}, could be blocked"
            f" with {min_open} left open in every row and column"
        )
    return Puzzle(n, blocks=blocked)


def excluded_diagonals(n: int, diagonals: int, seed: int, min_open: int = 4) -> Puzzle:
    """Diagonals in random order, each excluded only if every row and column keeps `min_open`."""
    require_between("the size of a diagonals puzzle", n, 1, MAX_DIAGONALS_SIZE)
    require_between("the minimum of open squares", min_open, 0, n)
    require_between("the number of diagonals", diagonals, 0, 4 * n - 2)
    rng = StableRandom(seed)
    most = 0
    for _ in range(_attempts(4 * n * n)):
        sums, differences = _exclude(n, diagonals, min_open, rng)
        most = max(most, len(sums) + len(differences))
        if most == diagonals:
            return Puzzle(n, sums=sums, differences=differences)
    raise InputError(
        f"only {most:,} diagonals, not {diagonals:,}, could be excluded"
        f" with {min_open} squares left open in every row and column"
    )


def _attempts(cost: int) -> int:
    return max(1, min(2_000, _RESTART_ROWS // cost))


def _scatter(n: int, queens: int, rng: StableRandom) -> array[int] | None:
    """Each row's column or -1. None if the queens leave no square for the next.

    A square is drawn by rejection sampling. When that keeps missing, the free ones are counted.
    """
    # The empty rows and columns. A negative difference indexes its table from the end.
    rows, columns = array("i", range(n)), array("i", range(n))
    on_sum, on_difference = bytearray(2 * n), bytearray(2 * n)
    placed = array("i", [-1]) * n
    fraction = rng.fraction
    tally = None

    def free_in(r: int) -> list[int]:
        return [j for j, c in enumerate(columns) if not (on_sum[r + c] or on_difference[r - c])]

    for left in range(n, n - queens, -1):
        for _ in range(min(_MISSES_BEFORE_SCAN, left * left)):
            i, j = int(fraction() * left), int(fraction() * left)
            row, column = rows[i], columns[j]
            if not (on_sum[row + column] or on_difference[row - column]):
                break
        else:
            if left > _MAX_PLAIN_SCAN:
                tally = tally or _FreeSquares(n, rows, columns, on_sum, on_difference)
                counts = tally.in_rows(rows, placed)
            else:
                counts = [len(free_in(row)) for row in rows]
            if not any(counts):
                return None
            ends = list(accumulate(counts))
            drawn = int(fraction() * ends[-1])
            i = bisect_right(ends, drawn)
            j = free_in(rows[i])[drawn - ends[i]]
            row, column = rows[i], columns[j]
        placed[row] = column
        on_sum[row + column] = on_difference[row - column] = 1
        rows[i], columns[j] = rows[-1], columns[-1]
        del rows[-1], columns[-1]
    return placed


class _FreeSquares:
    """How many unattacked squares each empty row has. Only new queens' lines are scanned again."""

    def __init__(
        self,
        n: int,
        rows: array[int],
        columns: array[int],
        on_sum: bytearray,
        on_difference: bytearray,
    ) -> None:
        import numpy as np

        self._n = n
        self._rows = np.sort(rows).astype(np.intp)
        # These three say which lines are still free. A difference d is at n + d.
        self._rising = np.frombuffer(on_sum, np.uint8) == 0
        self._falling = np.roll(np.frombuffer(on_difference, np.uint8) == 0, n)
        self._columns = np.zeros(3 * n, np.bool_)  # Column c is at n + c, so that none is outside.
        self._columns[n + np.asarray(columns)] = True
        self._counts = np.zeros(len(rows), np.int32)
        for column in sorted(columns):
            self._counts += self._free_in_column(column)

    def in_rows(self, rows: array[int], placed: array[int]) -> list[int]:
        import numpy as np

        n = self._n
        now = np.asarray(placed)[self._rows]
        new = zip(self._rows[now >= 0].tolist(), now[now >= 0].tolist(), strict=True)
        self._rows, self._counts = self._rows[now < 0], self._counts[now < 0]
        for r, c in new:  # Each row loses its squares on the queen's column and two diagonals.
            self._counts -= self._free_in_column(c)
            self._columns[n + c] = False
            crossed = np.flatnonzero(self._columns.take(n + r + c - self._rows))
            self._counts[crossed] -= self._falling[n + 2 * self._rows[crossed] - r - c]
            self._rising[r + c] = False
            crossed = np.flatnonzero(self._columns[n - r + c :].take(self._rows))
            self._counts[crossed] -= self._rising[2 * self._rows[crossed] - r + c]
            self._falling[n + r - c] = False
        counts: list[int] = self._counts[np.searchsorted(self._rows, rows)].tolist()
        return counts

    def _free_in_column(self, column: int) -> Any:
        rising, falling = self._rising[column:], self._falling[self._n - column :]
        return rising.take(self._rows) & falling.take(self._rows)


def _exclude(n: int, wanted: int, min_open: int, rng: StableRandom) -> tuple[set[int], set[int]]:
    sums: set[int] = set()
    differences: set[int] = set()
    in_row, in_column = [n] * n, [n] * n
    every = [(_RISING, total) for total in range(2 * n - 1)]
    every += [(_FALLING, difference) for difference in range(1 - n, n)]
    for slope, diagonal in rng.shuffled(every):
        if len(sums) + len(differences) == wanted:
            break
        line = ((row, slope * (diagonal - row)) for row in range(n))
        closing = [
            (row, column)
            for row, column in line
            if 0 <= column < n and row + column not in sums and row - column not in differences
        ]
        if all(in_row[row] > min_open and in_column[column] > min_open for row, column in closing):
            if slope == _RISING:
                sums.add(diagonal)
            else:
                differences.add(diagonal)
            for row, column in closing:
                in_row[row] -= 1
                in_column[column] -= 1
    return sums, differences


def random_weights(n: int, seed: int) -> Puzzle:
    """From 1 to n, as in the usual benchmark."""
    require_between("the size of a weighted board", n, 1, MAX_BLOCKED_SIZE)
    fraction = StableRandom(seed).fraction
    return Puzzle(n, weights=[[1 + int(fraction() * n) for _ in range(n)] for _ in range(n)])
