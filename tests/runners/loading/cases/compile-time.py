import numba
import numpy as np


@numba.njit
def walk(n):
    kept, at, row = [], np.full(n, -1), 0
    while row >= 0:
        at[row] += 1
        if at[row] == n:
            at[row] = -1
            row -= 1
        elif not np.any(
            (at[:row] == at[row]) | (np.abs(at[:row] - at[row]) == row - np.arange(row))
        ):
            if row == n - 1:
                kept.append(at.copy())
            else:
                row += 1
    return kept


def solutions(n, queens):
    return [b for b in walk(n) if all(b[r] == c for r, c in queens)]
