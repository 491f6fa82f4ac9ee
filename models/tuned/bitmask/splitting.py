"""Splits a count into units. Saved checkpoints rely on this numbering, so it must not change.

A piece is a few fixed queens. Its weight is how many solutions each of its completions stands for:
itself, and those of its rotations and reflections that are not searched. So the weighted counts of
the pieces add up to the total.

A unit fixes the queens of some leading rows. On an empty board it also takes one share of the
border arrangements: with k shares, every kth arrangement.
"""

import numpy as np

from queenslab.models.reduced import Reduced
from queenslab.models.tuned.compiled.compiling import Array
from queenslab.models.tuned.compiled.leading_rows import combination, combinations, leading_rows

_BORDERS_SUFFICE = 19  # On larger boards units also fix leading rows, or they would run too long.


class Split:
    """A piece fixes the border's queens on an empty board, and the first rows' on any other."""

    def __init__(self, puzzle: Reduced) -> None:
        self._puzzle = puzzle
        # Units shorter than about 10 ms would keep threads queueing for the interpreter.
        rows = min(len(puzzle.rows), 27)
        wanted = max(min(3 ** max(rows - 11, 0), 32), 3 ** max(rows - 13, 0))
        if puzzle.puzzle.is_empty:
            self._borders, self._weights = border_arrangements(puzzle.n)
            self._rows = list(puzzle.rows[1 : 1 + min(max(puzzle.n - _BORDERS_SUFFICE, 0) // 2, 3)])
        else:
            self._borders, self._weights = np.zeros((1, 0, 2), np.int8), np.ones(1, np.int8)
            self._rows = leading_rows(puzzle, min(wanted, 10_000))
        self._shares = max(1, min(wanted, len(self._borders)))
        self.units = self._shares * combinations(puzzle, self._rows)

    def pieces(self, unit: int) -> tuple[Array, Array]:
        """The queens of each piece in the unit, and the weights."""
        number, share = divmod(unit, self._shares)
        borders = self._borders[share :: self._shares]
        leading = combination(self._puzzle, self._rows, number)
        queens = np.empty((len(borders), borders.shape[1] + len(leading), 2), dtype=np.int64)
        queens[:, : borders.shape[1]] = borders
        queens[:, borders.shape[1] :] = np.reshape(leading, (-1, 2))
        return queens, self._weights[share :: self._shares].astype(np.int64)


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
