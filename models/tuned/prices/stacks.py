"""Makes, copies and splits the stacks of nodes that the kernels search."""

from typing import NamedTuple

import numpy as np

from queenslab.models.tuned.compiled.compiling import Array
from queenslab.models.tuned.prices.bound import END, KINDS, Stack
from queenslab.models.tuned.prices.search import DEPTH

_FIELDS_OF_SQUARES = "square", "line", "reduced_cost"


class Subtree(NamedTuple):
    """A part of the search, which one thread works on at a time."""

    stack: Stack
    state: Array
    """The DEPTH and the NODES of `search.advance`."""

    @classmethod
    def at(cls, stack: Stack, depth: int) -> "Subtree":
        state = np.zeros(2, np.int64)
        state[DEPTH] = depth
        return cls(stack, state)

    def split(self) -> "Subtree | None":
        """Give away the untried branches of the highest node that has any."""
        for depth in range(self.state[DEPTH]):
            if self.stack.waiting[depth]:
                other = copy_down_to(self.stack, depth)
                self.stack.waiting[depth] = 0
                return Subtree.at(other, depth)
        return None


def new_root(rows: Array, columns: Array, costs: Array, empty_rows: int) -> Stack:
    """The arrays have an entry for each open square."""
    squares, depths = len(costs), empty_rows + 1
    kinds = (rows, columns, rows + columns, rows - columns)
    within_kind = [np.unique(each, return_inverse=True)[1] for each in kinds]
    first_line = np.cumsum([0, *(each.max() + 1 for each in within_kind)])
    lines = first_line[KINDS]
    # A node with k empty rows has at most k * k squares. The kernels write past those they keep.
    capacity = sum(min(squares, k * k) for k in range(depths)) + 2 * squares
    root = Stack(
        square=np.zeros(capacity, np.int32),
        line=np.zeros((KINDS, capacity), np.uint16),
        reduced_cost=np.zeros(capacity, np.int64),
        span=np.zeros((depths, 2), np.int64),
        first_line=np.zeros((depths, KINDS + 1), np.int64),
        slack=np.zeros((depths, lines + 1), np.int64),
        bound=np.zeros(depths, np.int64),
        branches=np.zeros((depths, empty_rows), np.int64),
        branch_shares=np.zeros((depths, empty_rows)),
        waiting=np.zeros(depths, np.int64),
        placed=np.zeros(depths, np.int64),
        share=np.zeros(squares + 1),
        scratch_words=np.zeros(lines, np.int64),
        scratch_reals=np.zeros((4, lines)),
    )
    root.square[:squares] = range(squares)
    root.reduced_cost[:squares] = costs
    root.line[:, :squares] = within_kind + first_line[:KINDS, None]
    root.span[0, END] = squares
    root.first_line[0] = first_line
    return root


def copy_down_to(stack: Stack, depth: int) -> Stack:
    """The squares of deeper nodes, which take most of the memory, are left out."""
    end = stack.span[depth, END]
    copies = {}
    for name, array in stack._asdict().items():
        if name in _FIELDS_OF_SQUARES:
            copies[name] = np.empty_like(array)
            copies[name][..., :end] = array[..., :end]
        else:
            copies[name] = array.copy()
    return Stack(**copies)
