"""A part of the `lookahead` search tree, which one thread works on at a time.

It is searched in slices: calls of the kernel that stop after `SLICE_NODES` nodes.
"""

from __future__ import annotations

from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from queenslab.models.tuned.compiled.compiling import Array
from queenslab.models.tuned.lookahead.beliefs import new_beliefs
from queenslab.models.tuned.lookahead.bound import Position
from queenslab.models.tuned.lookahead.budget import new_budget
from queenslab.models.tuned.lookahead.line_search import (
    END,
    IDLE_BRANCHINGS,
    NEXT,
    NODES_BEFORE,
    Search,
    Techniques,
    Tree,
    advance,
)
from queenslab.models.tuned.lookahead.line_state import FILLED, Stack
from queenslab.models.tuned.lookahead.line_tables import Tables

SLICE_NODES = 50_000
_FIRST_GUESS_OF_NODES = 3000.0  # High enough that the first descent follows the beliefs.


@dataclass
class Branch:
    tables: Tables
    uses: Techniques
    search: Search
    depth: int = 0
    is_new: bool = True
    nodes: int = 0
    bounded: frozenset[int] = frozenset()
    """The positions that the bound could not rule out, each identified by its `nodes_before`."""

    @classmethod
    def root(cls, tables: Tables, uses: Techniques, allowed: Array | None = None) -> Branch:
        """`allowed`, a Boolean for each open square, narrows the puzzle."""
        queens, squares, lines = tables.queens, len(tables.rows), len(tables.lines.squares)
        if allowed is None:
            allowed = np.ones(squares, dtype=np.bool_)
        tree = Tree(
            choices=np.zeros((queens, queens), dtype=np.uint32),
            frames=np.zeros((queens, 3), dtype=np.int64),
            usual_nodes=np.full(queens, _FIRST_GUESS_OF_NODES),
            failures=np.zeros(lines, dtype=np.int64),
            idle=np.zeros(1, dtype=np.int64),
        )
        stack = _new_stack(tables, allowed)
        return cls(
            tables, uses, Search(stack, tree, new_budget(lines), new_beliefs(squares, lines))
        )

    @property
    def is_over(self) -> bool:
        return self.depth < 0

    @property
    def is_budget_idle(self) -> bool:
        return bool(self.search.tree.idle[0] > IDLE_BRANCHINGS)

    @property
    def nodes_before(self) -> list[int]:
        """For each position above the current one, the count of nodes when it was reached."""
        counts: list[int] = self.search.tree.frames[: max(self.depth, 0), NODES_BEFORE].tolist()
        return counts

    def advance(self, found: Array) -> int:
        """Search one slice, or until `found` is full. Returns the number of solutions."""
        self.depth, solutions, self.nodes = advance(
            self.tables.lines,
            self.tables.others,
            self.uses,
            self.search,
            self.depth,
            self.is_new,
            self.nodes,
            self.nodes + SLICE_NODES,
            found,
        )
        self.is_new = False
        return solutions

    def split(self) -> Branch | None:
        """Give away the untried choices nearest the root."""
        frames = self.search.tree.frames
        for depth in range(self.depth):
            if frames[depth, NEXT] < frames[depth, END]:
                copy = deepcopy(self.search)
                frames[depth, END] = frames[depth, NEXT]
                return replace(self, search=copy, depth=depth)
        return None

    def position_at(self, depth: int) -> Position:
        tables, stack = self.tables, self.search.stack
        word, bit = np.divmod(np.arange(len(tables.rows)), 64)
        is_open = (stack.open[depth, word] >> bit) & 1 == 1
        is_empty = stack.counts[depth] != FILLED
        rows = list(compress(tables.puzzle.rows, is_empty))
        columns = list(compress(tables.puzzle.columns, is_empty[tables.queens :]))
        return Position(rows, columns, np.stack([tables.rows, tables.columns], axis=1)[is_open])


def _new_stack(tables: Tables, allowed: Array) -> Stack:
    lines = tables.lines
    width, words = lines.squares.shape
    stack = Stack(
        open=np.zeros((tables.queens, words), dtype=np.int64),
        counts=np.zeros((tables.queens, width), dtype=np.uint8),
        totals=np.zeros((tables.queens, 3), dtype=np.int64),
    )
    bits = np.packbits(allowed, bitorder="little")
    stack.open[0].view(np.uint8)[: len(bits)] = bits
    counts = np.bincount(lines.of_square.compress(allowed, axis=0).ravel(), minlength=width)
    groups = tables.others.groups
    if len(groups):
        open_in_groups = lines.squares[groups] & stack.open[0]
        counts[groups] = np.bitwise_count(open_in_groups.view(np.uint64)).sum(axis=1)
    stack.counts[0] = np.minimum(counts, FILLED - 1)
    stack.counts[0, lines.needed : lines.starts[0]] = FILLED
    stack.totals[0] = tables.totals
    return stack
