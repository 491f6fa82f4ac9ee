"""Splits a count into units. Saved checkpoints rely on this numbering, so it must not change.

A piece is a few fixed queens. Its weight is how many solutions each of its completions stands for:
itself, and those of its rotations and reflections that are not searched. So the weighted counts of
the pieces add up to the total.

A piece is an *opening* and the queens of some leading rows. On an empty board the openings are one
of each class under the rule's symmetries. Any other board has one opening, with no queens. A unit
fixes the leading rows, and takes one share of the openings: with k shares, every kth.
"""

from typing import NamedTuple

import numpy as np

from queenslab.models.reduced import Reduced
from queenslab.models.tuned.compiled.compiling import Array
from queenslab.models.tuned.compiled.leading_rows import combination, combinations, leading_rows

_BORDERS_SUFFICE = 19  # On larger boards units also fix leading rows, or they would run too long.
_MOST_LEADING_ROWS = 3  # Beside the borders.
_MOST_UNITS_BY_ROWS = 10_000


class Split(NamedTuple):
    puzzle: Reduced
    openings: Array
    """Each opening's queens, as (row, column)."""
    weights: Array
    shares: int
    leading_rows: list[int]

    @property
    def units(self) -> int:
        return self.shares * combinations(self.puzzle, self.leading_rows)

    def pieces(self, unit: int) -> tuple[Array, Array]:
        """The queens of each piece in the unit, and the weights."""
        number, share = divmod(unit, self.shares)
        openings = self.openings[share :: self.shares]
        leading = combination(self.puzzle, self.leading_rows, number)
        queens = np.empty((len(openings), openings.shape[1] + len(leading), 2), dtype=np.int64)
        queens[:, : openings.shape[1]] = openings
        queens[:, openings.shape[1] :] = np.reshape(leading, (-1, 2))
        return queens, self.weights[share :: self.shares].astype(np.int64)


def split_by_rows(puzzle: Reduced, like_classic_rows: int) -> Split:
    """Uses no symmetry. The count takes about as long as a classic one with this many rows."""
    rows = leading_rows(puzzle, min(_units_wanted(like_classic_rows), _MOST_UNITS_BY_ROWS))
    no_queens = np.zeros((1, 0, 2), np.int8)
    return Split(puzzle, no_queens, np.ones(1, np.int8), 1, rows)


def split_by_borders(puzzle: Reduced) -> Split:
    """On an empty board, an opening is the queens of the four border lines."""
    if not puzzle.puzzle.is_bare:
        return split_by_rows(puzzle, len(puzzle.rows))
    borders, weights = border_arrangements(puzzle.n)
    shares = min(_units_wanted(puzzle.n), len(borders))
    leading = min(max(puzzle.n - _BORDERS_SUFFICE, 0) // 2, _MOST_LEADING_ROWS)
    return Split(puzzle, borders, weights, shares, list(range(1, 1 + leading)))


def _units_wanted(rows: int) -> int:
    """Units shorter than about 10 ms would keep threads queueing for the interpreter."""
    rows = min(rows, 27)
    few = min(3 ** max(rows - 11, 0), 32)
    return int(max(few, 3 ** max(rows - 13, 0)))


def border_arrangements(n: int) -> tuple[Array, Array]:
    """One way to fill the four border lines for each class under the eight symmetries.

    Returns each arrangement's four queens (a corner queen appears twice) and the size of its class.
    Arrangements whose queens attack each other are kept, since counting rejects them at once.
    """
    last = n - 1
    found, weights = [], []
    for top in range(n):  # One top queen at a time, to limit the memory.
        left, right, bottom = np.indices((n, n, n), dtype=np.int64, sparse=True)
        own = _rank((top, bottom, left, right), n)
        stabiliser = np.zeros(own.shape, dtype=np.int8)
        first = np.ones(own.shape, dtype=np.bool_)
        for image in _images(top, bottom, left, right, last):
            rank = _rank(image, n)
            stabiliser += rank == own
            first &= rank >= own
        left, right, bottom = np.nonzero(first)
        lines = np.broadcast_arrays(0, top, last, bottom, left, 0, right, last)
        found.append(np.stack(lines, axis=1).astype(np.int8).reshape(-1, 4, 2))
        weights.append(8 // stabiliser[first])
    return np.concatenate(found), np.concatenate(weights)


def _images(
    top: Array, bottom: Array, left: Array, right: Array, last: int
) -> list[tuple[Array, ...]]:
    """The top and bottom queens' columns and the side queens' rows, under each symmetry."""
    images = [(top, bottom, left, right), (left, right, top, bottom)]
    images += [(b, t, last - le, last - r) for t, b, le, r in images]
    return images + [(last - t, last - b, r, le) for t, b, le, r in images]


def _rank(arrangement: tuple[Array, ...], n: int) -> Array:
    """Orders arrangements, so that the first of a class is the cheapest to search from the top.

    A central top queen and low side queens attack most of the upper rows, where pruning pays.
    """
    top, bottom, left, right = arrangement
    cost = abs(2 * top - (n - 1)) - 2 * np.minimum(left, right)
    return cost * n**4 + top * n**3 + left * n**2 + right * n + bottom
