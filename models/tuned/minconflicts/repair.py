"""Greedy placement and repair, in the manner of Sosic and Gu (1994) and Minton et al. (1992).

The queens on the board never attack each other, so a bit for each diagonal is enough, and the
diagonals of ten million rows stay in the processor's cache. The conflicts left to repair are
the rows and columns still without a queen.
"""

from collections.abc import Callable
from typing import Annotated, NamedTuple

from queenslab.models.tuned.compiled.compiling import (
    Array,
    Words,
    helper,
    int64,
    kernel,
    natural,
    prefetch,
    shift_right,
)

UNPLACED = -3
"""The column of a row that has no queen. No square of the board is a knight's move from it."""
STALLED = -1
_GREEDY_TRIES = 256  # A row that refuses this many columns is left for the repairs.
_AHEAD = 24  # Diagonals' bits are prefetched for the column this far ahead in the queue.


class RepairState(NamedTuple):
    n: int
    rows: Annotated[Array, "i4[::1]"]
    """The rows to fill."""
    placed: Annotated[Array, "i4[::1]"]
    """The column of every row of the board, givens included, or UNPLACED."""
    unused: Annotated[Array, "i4[::1]"]
    """The columns without a queen."""
    waiting: Annotated[Array, "i4[::1]"]
    """The rows without a queen."""
    taken: Annotated[Array, "u1[::1]"]
    """Bit row + column for a rising diagonal, and bit 3n + row - column for a falling one."""
    blocks: Words
    """Each blocked square as row * n + column, sorted."""
    random: Words
    """The state of the generator, in one word."""


IsFree = Callable[[RepairState, int, int], bool]
"""A rule's test of a square, like `is_free_classic`. Each rule has a kernel of its own."""


@helper
def _draw(board: RepairState, below: int) -> int:
    """A random number from 0 to `below` - 1, by Knuth's 64-bit congruential generator."""
    board.random[0] = board.random[0] * 6364136223846793005 + 1442695040888963407
    drawn: int = shift_right(board.random[0], 32) * below >> 32
    return drawn


@helper
def is_free_classic(board: RepairState, row: int, column: int) -> bool:
    """Whether a queen may stand where an empty row meets an unused column."""
    rising, falling = row + column, 3 * board.n + row - column
    # One test for both diagonals, since a branch on each would be mispredicted more often.
    taken = board.taken[natural(rising >> 3)] >> (rising & 7)
    taken |= board.taken[natural(falling >> 3)] >> (falling & 7)
    return not (taken & 1 or _is_blocked(board.blocks, row * board.n + column))


@helper
def _is_blocked(blocks: Array, square: int) -> bool:
    """Binary search."""
    low, high = 0, len(blocks)
    while low < high:
        middle = (low + high) // 2
        if blocks[middle] == square:
            return True
        if blocks[middle] < square:
            low = middle + 1
        else:
            high = middle
    return False


@helper
def _toggle(board: RepairState, row: int, column: int) -> None:
    """Mark a square's two diagonals as taken, or as free again."""
    rising, falling = row + column, 3 * board.n + row - column
    board.taken[natural(rising >> 3)] ^= 1 << (rising & 7)
    board.taken[natural(falling >> 3)] ^= 1 << (falling & 7)


@helper
def _fill_greedily(board: RepairState, is_free: IsFree) -> int:
    """Give each row the next free column of a shuffled queue. Returns how many rows got none.

    A refused column goes to the back, so the queue is read and written in order, which is far
    quicker than drawing from all over a large array.
    """
    queue, size = board.unused, len(board.unused)
    for at in range(1, size):  # The Fisher-Yates shuffle.
        other = natural(_draw(board, at + 1))
        queue[at], queue[other] = queue[other], queue[at]
    head = kept = waiting = 0  # The queue is queue[head:size], then queue[:kept].
    for index in range(len(board.rows)):
        row = int64(board.rows[index])
        for _ in range(min(size - head + kept, _GREEDY_TRIES)):
            if head == size:
                head, size, kept = 0, kept, 0
            later = int64(queue[natural(min(head + _AHEAD, size - 1))])
            prefetch(board.taken, (row + later) >> 3)
            prefetch(board.taken, (3 * board.n + row - later) >> 3)
            column = int64(queue[natural(head)])
            head += 1
            if is_free(board, row, column):
                _toggle(board, row, column)
                board.placed[natural(row)] = column
                break
            queue[natural(kept)] = column
            kept += 1
        if board.placed[natural(row)] == UNPLACED:
            board.waiting[waiting] = row
            waiting += 1
    for at in range(head, size):
        queue[kept + at - head] = queue[at]
    return waiting


@helper
def _repair_once(board: RepairState, waiting: int, is_free: IsFree) -> bool:
    """Try to fill a random waiting row with a random unused column. Returns whether it gained.

    If their square is not free, try a swap with a random placed queen: the waiting row takes her
    column, and she takes the unused one. If only one of those moves is legal, it is still made.
    That shifts the conflict elsewhere, which is how the search leaves a dead end.
    """
    row_at = _draw(board, waiting)
    column_at = _draw(board, waiting)
    her_at = _draw(board, len(board.rows))
    row, column = int64(board.waiting[row_at]), int64(board.unused[column_at])
    if is_free(board, row, column):
        _toggle(board, row, column)
        board.placed[row] = column
    else:
        her_row = int64(board.rows[her_at])
        her_column = int64(board.placed[her_row])
        if her_column == UNPLACED:
            return False
        _toggle(board, her_row, her_column)
        board.placed[her_row] = UNPLACED
        gives_column = is_free(board, row, her_column)
        if gives_column:
            _toggle(board, row, her_column)
            board.placed[row] = her_column
        can_move = is_free(board, her_row, column)
        if gives_column and not can_move:
            board.waiting[row_at] = her_row
            return False
        her_new_column = column if can_move else her_column
        _toggle(board, her_row, her_new_column)
        board.placed[her_row] = her_new_column
        if not gives_column:
            if can_move:
                board.unused[column_at] = her_column
            return False
    board.waiting[row_at] = board.waiting[waiting - 1]
    board.unused[column_at] = board.unused[waiting - 1]
    return True


@helper
def fill(board: RepairState, patience: int, is_free: IsFree) -> int:
    """Fill the board. Returns the repairs tried, or STALLED if over `patience` fail in a row."""
    waiting = _fill_greedily(board, is_free)
    tried = last_gain = 0
    while waiting:
        tried += 1
        if _repair_once(board, waiting, is_free):
            waiting -= 1
            last_gain = tried
        elif tried - last_gain > patience:
            return STALLED
    return tried


@kernel
def fill_classic(board: RepairState, patience: int) -> int:
    return fill(board, patience, is_free_classic)
