"""Splits the count of an empty torus by its symmetries. Saved checkpoints rely on this numbering.

All arithmetic is modulo n. These maps of (row, column) take solutions to solutions:

1. Any shift. So it is enough to count those with a queen on (0, 0), and multiply by n.
2. Multiplying both by a number coprime to n, mirroring, transposing, and for odd n the eighth of
   a turn to (column + row, column - row). Let the second queen stand on (1, slope). If some of
   these maps take her to (1, other), both slopes have equally many solutions.
3. The half turn that swaps those two queens. For odd n it keeps the row midway between them, so
   only half of that row's squares need a search.
"""

from math import gcd

import numpy as np

from queenslab.core.puzzle import Square
from queenslab.models.reduced import Reduced
from queenslab.models.tuned.bitmask.splitting import Split, split_by_rows

_ROWS_SAVED = 5  # A torus takes about as long as a classic board with this many rows fewer.
_OPENINGS_SUFFICE = 21  # On larger boards units also fix leading rows, or they would run too long.
_MOST_LEADING_ROWS = 3


def split_by_slopes(puzzle: Reduced) -> Split:
    n = puzzle.n
    if not puzzle.puzzle.is_bare or n < 4:  # A smaller torus has no room for a second queen.
        return split_by_rows(puzzle, len(puzzle.rows) - _ROWS_SAVED)
    openings = _openings(n)
    queens, weights = np.array(list(openings)), np.array(list(openings.values()))
    leading = min(max(n - _OPENINGS_SUFFICE, 0) // 2, _MOST_LEADING_ROWS)
    return Split(puzzle, queens, weights, len(openings), list(range(2, 2 + leading)))


def _openings(n: int) -> dict[tuple[Square, ...], int]:
    """Each opening's queens, with its weight."""
    openings: dict[tuple[Square, ...], int] = {}
    for slope in range(2, n - 1):
        alike = _slopes_like(slope, n)
        if slope != min(alike):
            continue
        pair, weight = ((0, 0), (1, slope)), n * len(alike)
        if n % 2 == 0:
            openings[pair] = weight
            continue
        midway = (n + 1) // 2
        for column in range(n):
            turned = (slope - column) % n
            if column <= turned:
                openings[*pair, (midway, column)] = weight * len({column, turned})
    return openings


def _slopes_like(first: int, n: int) -> list[int]:
    """The slopes that the maps under 2 lead to, in any number of steps."""
    slopes = [first]
    for slope in slopes:
        images = [(1, -slope), (slope, 1)]
        if n % 2:
            images.append((slope + 1, slope - 1))
        for row, column in images:
            if gcd(row, n) == 1:
                other = column * pow(row, -1, n) % n
                if other not in slopes:
                    slopes.append(other)
    return slopes
