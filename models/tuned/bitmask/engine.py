"""The model `bitmask` for any rule that says how to add a queen to a partial board.

Each rule has a file that builds on this, and so has kernels of its own. A job compiles and loads
only those of its rule.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from queenslab.models.contract import Effort, Settings, Units, Visit
from queenslab.models.reduced import Reduced
from queenslab.models.tuned.bitmask import row_order
from queenslab.models.tuned.bitmask.pieces import Pieces, compile_count_pieces
from queenslab.models.tuned.bitmask.plan import Plan, plan_of
from queenslab.models.tuned.bitmask.splitting import Split
from queenslab.models.tuned.compiled.attacks import attack_table
from queenslab.models.tuned.compiled.partial_board import Extend
from queenslab.models.tuned.compiled.sweep import new_sweep

_SLICE_PLACEMENTS = 5_000_000  # The kernel returns to Python this often, so that Ctrl-C is seen.


class Masks(NamedTuple):
    puzzle: Reduced
    plan: Plan


class Engine:
    """Its methods are the parts of models/contract.py."""

    def __init__(self, rules: str, extend: Extend, split: Callable[[Reduced], Split]) -> None:
        self._advance = row_order.compile_advance(rules, extend)
        self._count_pieces = compile_count_pieces(rules, extend)
        self._split = split

    def build(self, puzzle: Reduced) -> Masks:
        return Masks(puzzle, plan_of(puzzle))

    def search(self, masks: Masks, visit: Visit, settings: Settings) -> Effort:
        rows = len(masks.plan.rows)
        stack = np.zeros((rows, row_order.STACK_WIDTH), dtype=np.int64)
        stack[0, row_order.UNTRIED] = masks.plan.open_squares[0]
        found = np.empty((1024 if settings.wants_all else 1, rows), dtype=np.int64)
        depth = placements = 0
        while depth >= 0:
            depth, solutions, placed = self._advance(
                masks.plan, stack, depth, _SLICE_PLACEMENTS, found
            )
            placements += placed
            if not all(map(visit, found[:solutions].tolist())):
                break
        return {"placements": placements}

    def units(self, masks: Masks, settings: Settings) -> Units:
        n, split, attacks = masks.puzzle.n, self._split(masks.puzzle), attack_table(masks.puzzle)

        def count(unit: int) -> int:
            pieces = Pieces(*split.pieces(unit), attacks)
            return self._count_pieces(masks.plan, pieces, new_sweep(n), np.empty(n, np.int64))

        return Units("bitmask-1", split.units, count)

    def size(self, masks: Masks) -> Effort:
        return {"variables": len(masks.plan.rows)}
