"""Counts the solutions that contain a piece: a few fixed queens, chosen in `splitting.py`."""

from numba import int64, typeof

from queenslab.models.tuned.compiled.compiling import Array, helper, kernel, shift_right
from queenslab.models.tuned.compiled.sweep import Sweep, new_sweep, next_leaves, start

_ARRAYS = int64[::1], int64[::1], int64[:, :, ::1], int64[::1]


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


@kernel(*(int64(typeof(new_sweep(n)), *_ARRAYS) for n in (32, 64)))
def count_pieces(
    sweep: Sweep, rows: Array, open_squares: Array, pieces: Array, weights: Array
) -> int:
    """Add up each piece's solutions times its weight. A piece lists its queens as (row, column)."""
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
