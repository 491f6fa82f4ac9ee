"""A sweep: row-order search that extends many partial boards at once, one on each vector lane.

Level i of the stack holds partial boards that fill the first i rows. Each is the squares of row i
still untried, and the few words that `partial_board.py` describes. A step takes a block of up to
`BLOCK` boards from one level and tries one more square on each, without a conditional jump for each
queen. A board stays on its level while it has untried squares. Its child, the board with the new
queen, joins the next level if it has an open square in the next row.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from queenslab.models.tuned.compiled.compiling import Array, Words, bit_count, helper
from queenslab.models.tuned.compiled.lanes import (
    VECTOR_BYTES,
    lanes_above,
    load,
    packed,
    spread,
    store,
)
from queenslab.models.tuned.compiled.partial_board import Extend, PartialBoard

BLOCK = 4 * VECTOR_BYTES
# A level holds under a block of waiting boards, a block of children, and one vector stored past it.
_CAPACITY = 2 * BLOCK + 16
UNTRIED, COLUMNS, LEFTWARD, RIGHTWARD, SPARE = (field * _CAPACITY for field in range(5))
LEVEL = 5 * _CAPACITY


class Sweep(NamedTuple):
    stack: Annotated[Array, "u4[::1]"]
    waiting: Words
    """How many boards each level holds."""
    open_squares: Words
    gaps: Words
    """The distance from each level's row to the next one's."""


def new_sweep(n: int) -> Sweep:
    """A board wider than 32 needs the stack viewed as 64-bit words, with half as many lanes."""
    stack = np.zeros(n * LEVEL * (1 if n <= 32 else 2), dtype=np.uint32)
    return Sweep(stack, *(np.zeros(n + 1, dtype=np.int64) for _ in range(3)))


@helper
def start(sweep: Sweep, levels: int) -> None:
    """Begin with no queens. Together, `open_squares` must cover at most `levels` columns."""
    for level in range(levels):
        sweep.waiting[level] = 0
    sweep.stack[COLUMNS] = sweep.stack[LEFTWARD] = sweep.stack[RIGHTWARD] = sweep.stack[SPARE] = 0
    sweep.stack[UNTRIED] = sweep.open_squares[0]
    sweep.waiting[0] = 1 if sweep.open_squares[0] else 0


@helper
def next_leaves(sweep: Sweep, levels: int, extend: Extend, plan: Any) -> int:
    """Search on until the last level holds a block, and return how many boards it holds.

    Each such leaf has just one column left, so it stands for one way to fill every row. The final
    block may be short, and 0 means that the search is over. `plan` is passed on to `extend`.
    """
    waiting, last = sweep.waiting, levels - 1
    top, level = 0, last - 1
    while True:
        while top < last and waiting[top] == 0:
            top += 1
        if top == last or waiting[last] >= BLOCK:
            leaves: int = waiting[last]
            waiting[last] = 0
            return leaves
        # Take the deepest level with a full block, or else the first level that has any boards.
        level = max(level, top)
        while level > top and waiting[level] < BLOCK:
            level -= 1
        _step(sweep, level, extend, plan)
        level = min(level + 1, last - 1)


@helper
def _step(sweep: Sweep, level: int, extend: Extend, plan: Any) -> None:
    stack, gap = sweep.stack, sweep.gaps[level]
    open_below = spread(stack, sweep.open_squares[level + 1])
    here, below = level * LEVEL, (level + 1) * LEVEL
    end = here + sweep.waiting[level]
    first = kept = max(here, end - BLOCK)
    children_end = below + sweep.waiting[level + 1]
    # Lanes past the end get boards that have nothing to try and no room for a child.
    store(stack, end + UNTRIED, spread(stack, 0))
    store(stack, end + COLUMNS, spread(stack, -1))
    for at in range(first, end, VECTOR_BYTES // stack.itemsize):
        board = (
            load(stack, at + COLUMNS),
            load(stack, at + LEFTWARD),
            load(stack, at + RIGHTWARD),
            load(stack, at + SPARE),
        )
        untried = load(stack, at + UNTRIED)
        queen = untried & -untried
        child, closed = extend(plan, level, gap, board, queen)
        kept = _push(stack, kept, board, len(child), untried ^ queen)
        children_end = _push(stack, children_end, child, len(child), open_below & ~closed)
    sweep.waiting[level], sweep.waiting[level + 1] = kept - here, children_end - below


@helper
def _push(stack: Array, at: int, board: PartialBoard, words: int, untried: Array) -> int:
    """Write the boards that have a square to try, and return where the next ones go."""
    alive = lanes_above(untried, 0)
    store(stack, at + UNTRIED, packed(untried, alive))
    store(stack, at + COLUMNS, packed(board[0], alive))
    store(stack, at + LEFTWARD, packed(board[1], alive))
    store(stack, at + RIGHTWARD, packed(board[2], alive))
    if words == 4:
        store(stack, at + SPARE, packed(board[-1], alive))
    number: int = bit_count(alive)
    return at + number
