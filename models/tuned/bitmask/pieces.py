"""Counts the solutions that contain a piece: a few fixed queens, chosen in `splitting.py`."""

from collections.abc import Callable
from typing import Annotated, NamedTuple

import numpy as np

from queenslab.models.tuned.bitmask.plan import Plan
from queenslab.models.tuned.compiled.compiling import Array, Words, helper, kernel
from queenslab.models.tuned.compiled.partial_board import Extend
from queenslab.models.tuned.compiled.sweep import Sweep, next_leaves, start


class Pieces(NamedTuple):
    queens: Annotated[Array, "i8[:, :, ::1]"]
    """Each piece's queens, as (row, column)."""
    weights: Words
    attacks: Annotated[Array, "i8[:, :, ::1]"]
    """The puzzle's `attack_table`."""


CountPieces = Callable[[Plan, Pieces, Sweep, Words], int]
_DEAD = -1


@helper
def _set_levels(plan: Plan, pieces: Pieces, piece: int, sweep: Sweep, rows: Words) -> int:
    """Give a level to each row that the piece leaves empty. Returns how many, or else `_DEAD`."""
    levels = 0
    for index in range(len(plan.rows)):
        row, squares, is_empty = plan.rows[index], plan.open_squares[index], True
        for each in range(pieces.queens.shape[1]):
            queen_row, queen_column = pieces.queens[piece, each, 0], pieces.queens[piece, each, 1]
            squares &= ~pieces.attacks[queen_row, queen_column, row]
            is_empty &= queen_row != row
        if squares == 0:
            return _DEAD
        if is_empty:
            rows[levels] = row
            sweep.open_squares[levels] = squares
            if levels:
                sweep.gaps[levels - 1] = row - rows[levels - 1]
            levels += 1
    return levels


@helper
def _count(plan: Plan, pieces: Pieces, sweep: Sweep, rows: Words, extend: Extend) -> int:
    total = 0
    for piece in range(len(pieces.weights)):
        levels = _set_levels(plan, pieces, piece, sweep, rows)
        if levels == 0:
            total += pieces.weights[piece]
        elif levels != _DEAD:
            rest = Plan(plan.n, rows[:levels], sweep.open_squares, plan.regions, plan.last_rows)
            start(sweep, levels)
            leaves = -1
            while leaves:
                leaves = next_leaves(sweep, levels, extend, rest)
                total += pieces.weights[piece] * leaves
    return total


def compile_count_pieces(rules: str, extend: Extend) -> CountPieces:
    def count_pieces(plan: Plan, pieces: Pieces, sweep: Sweep, rows: Words) -> int:
        """Add up each piece's solutions times its weight. `sweep` and `rows` are room to work."""
        if plan.n <= 32:
            return _count(plan, pieces, sweep, rows, extend)
        wide = Sweep(sweep.stack.view(np.uint64), sweep.waiting, sweep.open_squares, sweep.gaps)
        return _count(plan, pieces, wide, rows, extend)

    return kernel(count_pieces, rules)
