"""Counts the solutions that a turn of the board maps to themselves."""

from queenslab.models.tuned.compiled.compiling import Array, kernel, lowest_bit


@kernel("i8(i8[:, ::1], i8[::1], i8[:, :, ::1], i8[:, ::1])")
def count_covers(left: Array, empty_rows: Array, attacked: Array, filled: Array) -> int:
    """The ways to fill every row with orbits, the sets of queens that the turn permutes.

    The orbit through square (r, c) attacks `attacked[r, c, row]` of each row, and fills the rows
    in the mask `filled[r, c]`. `left[0]` holds each row's open squares; the rest of `left`, and
    `empty_rows`, are the stack.
    """
    rows = len(filled)
    empty_rows[0] = (1 << rows) - 1
    depth = solutions = 0
    while depth >= 0:
        row = lowest_bit(empty_rows[depth])
        untried = left[depth, row]
        if untried == 0:
            depth -= 1
            continue
        left[depth, row] = untried & (untried - 1)
        column = lowest_bit(untried)
        empty_rows[depth + 1] = empty_rows[depth] & ~filled[row, column]
        if empty_rows[depth + 1] == 0:
            solutions += 1
            continue
        for other in range(row + 1, rows):
            left[depth + 1, other] = left[depth, other] & ~attacked[row, column, other]
        depth += 1
    return solutions
