"""Counts the solutions that contain a piece: a few fixed queens, chosen in `splitting.py`."""

from typing import Annotated

import numpy as np

from queenslab.models.tuned.compiled.compiling import (
    Array,
    Words,
    helper,
    kernel,
    shift_right,
)
from queenslab.models.tuned.compiled.sweep import Sweep, next_leaves, start


@helper
def _without_attacked(open_squares: int, row: int, queens: Array) -> int:
    """The row's open squares that no queen attacks. A queen in the row leaves only her square."""
    for queen in queens:
        square, distance = 1 << queen[1], abs(row - queen[0])
        attacked = square | square << distance | shift_right(square, distance)
        open_squares &= ~attacked if distance else square
    return open_squares


@helper
def _has_queen(row: int, queens: Array) -> bool:
    found = False
    for queen in queens:
        found |= queen[0] == row
    return found


@helper
def _count(sweep: Sweep, rows: Array, open_squares: Array, pieces: Array, weights: Array) -> int:
    total = 0
    for piece in range(len(pieces)):
        levels = previous = 0
        is_alive = True
        for index, row in enumerate(rows):
            squares = _without_attacked(open_squares[index], row, pieces[piece])
            is_alive &= squares != 0
            if not _has_queen(row, pieces[piece]):
                sweep.open_squares[levels] = squares
                sweep.gaps[max(levels - 1, 0)] = row - previous
                levels, previous = levels + 1, row
        if is_alive and levels == 0:
            total += weights[piece]
        elif is_alive:
            start(sweep, levels)
            leaves = -1
            while leaves:
                leaves = next_leaves(sweep, levels)
                total += weights[piece] * leaves
    return total


@kernel
def count_pieces(
    n: int,
    sweep: Sweep,
    rows: Words,
    open_squares: Words,
    pieces: Annotated[Array, "i8[:, :, ::1]"],
    weights: Words,
) -> int:
    """Add up each piece's solutions times its weight. A piece lists its queens as (row, column)."""
    if n <= 32:
        return _count(sweep, rows, open_squares, pieces, weights)
    wide = Sweep(sweep.stack.view(np.uint64), sweep.waiting, sweep.open_squares, sweep.gaps)
    return _count(wide, rows, open_squares, pieces, weights)
