"""Halves the search for one completion of a torus, by asking for one that a half turn keeps.

All arithmetic is modulo n, which must be odd. Any square may be the centre of the turn. A solution
that the turn keeps has a queen on the centre, and one opposite each given. Its other queens come in
opposite pairs, and such a pair takes two opposite lines in each direction. So the rest is a puzzle
of the same form, with pairs of squares and pairs of lines: the torus, folded.

A folded torus with no solution proves nothing.
"""

from typing import NamedTuple

import numpy as np

from queenslab.core.puzzle import Square
from queenslab.models.tuned.compiled.compiling import Array
from queenslab.models.tuned.lookahead.line_tables import Tables
from queenslab.models.tuned.lookahead.numbering import ranks


class Cover(NamedTuple):
    """The task to choose `size` items that take each line of four directions once."""

    size: int
    lines: Array
    """Each item's line in each direction. Those of a direction are numbered from 0."""
    squares: Array
    """Each item's queens, as (row, column)."""
    fixed: Array
    """The queens that the solution has besides."""


def unfolded(tables: Tables) -> Cover:
    """The torus as it is: an item is a square."""
    squares = np.column_stack([tables.rows, tables.columns])
    lines = _numbered(_lines_through(squares, tables.puzzle.n))
    return Cover(tables.queens, lines, squares[:, None], _givens(tables))


def centres(tables: Tables) -> list[Square]:
    """Those for which the givens, their opposites and the centre do not attack each other."""
    n, givens = tables.puzzle.n, _givens(tables)
    if n % 2 == 0 or 2 * len(givens) >= n:
        return []
    squares = np.column_stack([tables.rows, tables.columns])
    is_possible = np.ones(len(squares), dtype=np.bool_)
    for taken, own in zip(_lines_through(givens, n).T, _lines_through(squares, n).T, strict=True):
        # The turn swaps two lines if the centre's is midway between them.
        is_possible &= ~np.isin(2 * own % n, np.add.outer(taken, taken) % n)
    return [(row, column) for row, column in squares[is_possible].tolist()]


def folded(tables: Tables, centre: Square) -> Cover | None:
    """An item is a pair of opposite squares. None if the square opposite a given is closed."""
    n, givens = tables.puzzle.n, _givens(tables)
    is_open = np.zeros((n, n), dtype=np.bool_)
    is_open[tables.rows, tables.columns] = True

    def opposite(squares: Array) -> Array:
        return (2 * np.array(centre) - squares) % n

    if not is_open[*opposite(givens).T].all():
        return None
    fixed = np.vstack([givens, opposite(givens), centre])
    squares = np.column_stack([tables.rows, tables.columns])
    own, other = _lines_through(squares, n), _lines_through(opposite(squares), n)
    is_item = is_open[*opposite(squares).T] & (own[:, 0] < other[:, 0])  # Each pair only once.
    for direction, taken in enumerate(_lines_through(fixed, n).T):
        is_item &= ~np.isin(own[:, direction], taken)
    pairs = np.stack([squares, opposite(squares)], axis=1)[is_item]
    return Cover((n - len(fixed)) // 2, _numbered(np.minimum(own, other)[is_item]), pairs, fixed)


def _givens(tables: Tables) -> Array:
    return np.array(tables.puzzle.puzzle.queens, dtype=np.int64).reshape(-1, 2)


def _lines_through(squares: Array, n: int) -> Array:
    rows, columns = squares.T
    return np.column_stack([rows, columns, (rows + columns) % n, (rows - columns) % n])


def _numbered(lines: Array) -> Array:
    return np.column_stack([ranks(direction) for direction in lines.T])
