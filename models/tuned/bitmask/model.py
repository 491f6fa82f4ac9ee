"""The backtracker's search with its three sets as bit masks, compiled with Numba."""

from typing import NamedTuple

import numpy as np

from queenslab.models.contract import Effort, Settings, Units, Visit
from queenslab.models.reduced import Reduced
from queenslab.models.tuned.bitmask import row_order
from queenslab.models.tuned.bitmask.pieces import count_pieces
from queenslab.models.tuned.bitmask.splitting import Split
from queenslab.models.tuned.compiled.compiling import Array
from queenslab.models.tuned.compiled.sweep import new_sweep

LEXICOGRAPHIC = True
_SLICE_PLACEMENTS = 5_000_000  # The kernel returns to Python this often, so that Ctrl-C is seen.


class Masks(NamedTuple):
    puzzle: Reduced
    open_squares: Array
    gaps: Array


def build(puzzle: Reduced) -> Masks:
    words = [sum(1 << column for column in columns) for columns in puzzle.candidates.values()]
    open_squares = np.array(words, dtype=np.uint64).view(np.int64)
    return Masks(puzzle, open_squares, np.diff(np.array(puzzle.rows, dtype=np.int64)))


def search(masks: Masks, visit: Visit, settings: Settings) -> Effort:
    rows = len(masks.open_squares)
    stack = np.zeros((rows, row_order.STACK_WIDTH), dtype=np.int64)
    stack[0, row_order.UNTRIED] = masks.open_squares[0]
    found = np.empty((1024 if settings.wants_all else 1, rows), dtype=np.int64)
    depth = placements = 0
    while depth >= 0:
        depth, solutions, placed = row_order.advance(
            masks.open_squares, masks.gaps, stack, depth, _SLICE_PLACEMENTS, found
        )
        placements += placed
        if not all(map(visit, found[:solutions].tolist())):
            break
    return {"placements": placements}


def units(masks: Masks, settings: Settings) -> Units:
    rows = np.array(masks.puzzle.rows, dtype=np.int64)
    split = Split(masks.puzzle)

    def count(unit: int) -> int:
        n = masks.puzzle.n
        return count_pieces(n, new_sweep(n), rows, masks.open_squares, *split.pieces(unit))

    return Units("bitmask-1", split.units, count)


def size(masks: Masks) -> Effort:
    return {"variables": len(masks.open_squares)}
