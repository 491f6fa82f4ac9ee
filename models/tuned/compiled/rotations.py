"""Solutions that look the same after a turn: the small terms of a fundamental count."""

from itertools import combinations

import numpy as np

from queenslab.models.reduced import Reduced
from queenslab.models.tuned.compiled.orbits import count_covers
from queenslab.puzzle import Square
from queenslab.symmetry import Symmetry


def count_fixed_by(turn: Symmetry, puzzle: Reduced) -> int:
    """The puzzle must keep the turn, and be at most 64 wide."""
    n = puzzle.n
    # Every orbit has a queen in the upper half, so these rows decide the board.
    rows = [row for row in reversed(puzzle.rows) if 2 * row < n]
    left = np.zeros((len(rows) + 1, len(rows)), dtype=np.uint64)
    attacked = np.zeros((len(rows), n, len(rows)), dtype=np.uint64)
    filled = np.zeros((len(rows), n), dtype=np.int64)
    for index, row in enumerate(rows):
        for column in puzzle.candidates[row]:
            orbit = _orbit((row, column), turn, n)
            if not any(_attack(*pair) for pair in combinations(orbit, 2)):
                left[0, index] |= np.uint64(1 << column)
                attacked[index, column] = [_attacked_in(other, orbit, n) for other in rows]
                filled[index, column] = sum(1 << rows.index(r) for r, _ in orbit if r in rows)
    empty_rows = np.zeros(len(left), dtype=np.int64)
    return count_covers(left.view(np.int64), empty_rows, attacked.view(np.int64), filled)


def _orbit(square: Square, turn: Symmetry, n: int) -> list[Square]:
    orbit = [square]
    while (square := turn.square(square, n)) != orbit[0]:
        orbit.append(square)
    return orbit


def _attack(one: Square, other: Square) -> bool:
    down, across = abs(one[0] - other[0]), abs(one[1] - other[1])
    return down == 0 or across in (0, down)


def _attacked_in(row: int, queens: list[Square], n: int) -> int:
    mask = 0
    for r, c in queens:
        queen, distance = 1 << c, abs(row - r)
        mask |= queen | queen << distance | queen >> distance if distance else -1
    return mask & ((1 << n) - 1)
