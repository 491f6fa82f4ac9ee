"""Closes the squares that the bound rules out, a part of a row at a time.

If the position has no completion once a row keeps only some of its squares, no solution uses any
of those. A tight position often falls apart so into blocks of rows and columns, whose few live
diagonals leave the budget much less slack.
"""

import numpy as np

from queenslab.models.tuned.compiled.compiling import Array
from queenslab.models.tuned.lookahead.bound import Position
from queenslab.models.tuned.lookahead.relaxation import relax

_LIKELY_SHARE = 0.1  # A square that has had this much of a queen is seldom ruled out.
_FREE_PROGRAMS = 10  # After these, it goes on only while it closes a square for each program.


def narrow(position: Position) -> Array:
    """Whether each square stays open. All that a solution uses do."""
    rows = position.squares[:, 0]
    is_open = np.ones(len(rows), dtype=np.bool_)
    shares = np.zeros(len(rows))
    parts = [np.flatnonzero(rows == row) for row in reversed(position.rows)]
    programs = 0
    while parts and programs < _FREE_PROGRAMS + np.count_nonzero(~is_open):
        part = parts.pop()
        part = part[shares[part] <= _LIKELY_SHARE]
        if len(part) == 0:
            continue
        in_row = rows == rows[part[0]]
        kept = is_open & ~in_row
        kept[part] = True
        found = relax(Position(position.rows, position.columns, position.squares[kept]))
        programs += 1
        if found.weights is not None:
            is_open[part] = False
            if not is_open[in_row].any():  # Then there is no solution at all.
                break
        elif found.shares is not None:
            shares[kept] = np.maximum(shares[kept], found.shares)
            if len(part) > 1:
                parts += np.array_split(part, 2)
    return is_open
