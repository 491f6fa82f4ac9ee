"""Greedy placement and repair, in the manner of Sosic and Gu (1994) and Minton et al. (1992).

The queens on the board never attack each other, so a bit for each diagonal is enough, and the
diagonals of ten million rows stay in the processor's cache. The conflicts left to repair are
the rows and columns still without a queen.
"""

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

UNPLACED = -1
_GREEDY_TRIES = 256
_AHEAD = 24  # Diagonals' bits are prefetched for the column this far ahead in the queue.


class RepairState(NamedTuple):
    n: int
    rows: Annotated[Array, "i4[::1]"]
    """The rows to fill."""
    placed: Annotated[Array, "i4[::1]"]
    """The column of each of those rows, or UNPLACED."""
    unused: Annotated[Array, "i4[::1]"]
    """The columns without a queen."""
    waiting: Annotated[Array, "i4[::1]"]
    """Where in `rows` the unplaced ones are."""
    taken: Annotated[Array, "u1[::1]"]
    """Bit row + column for a rising diagonal, and bit 3n + row - column for a falling one."""
    blocks: Words
    """Each blocked square as row * n + column, sorted."""
    random: Words


@helper
def _draw(board: RepairState, below: int) -> int:
    """A random number from 0 to `below` - 1, by Knuth's 64-bit congruential generator."""
    board.random[0] = board.random[0] * 6364136223846793005 + 1442695040888963407
    drawn: int = shift_right(board.random[0], 32) * below >> 32
    return drawn


@helper
def _is_free(board: RepairState, row: int, column: int) -> bool:
    rising, falling = row + column, 3 * board.n + row - column
    taken = board.taken[natural(rising >> 3)] >> (rising & 7)
    taken |= board.taken[natural(falling >> 3)] >> (falling & 7)
    return not (taken & 1 or _is_blocked(board.blocks, row * board.n + column))


@helper
def _is_blocked(blocks: Array, square: int) -> bool:
    low, high = 0, len(blocks)
    while low < high:
        middle = (low + high) // 2
        if blocks[middle] == square:
            return True
        low, high = (middle + 1, high) if blocks[middle] < square else (low, middle)
    return False


@helper
def _toggle(board: RepairState, row: int, column: int) -> None:
    """Mark a square's two diagonals as taken, or as free again."""
    for bit in row + column, 3 * board.n + row - column:
        board.taken[natural(bit >> 3)] ^= 1 << (bit & 7)


@helper
def _fill_greedily(board: RepairState) -> int:
    """Give each row the next free column of a shuffled queue. Returns how many rows got none.

    A refused column goes to the back, so the queue is read and written in order, which is far
    quicker than drawing from all over a large array.
    """
    queue, size = board.unused, len(board.unused)
    for at in range(1, size):
        other = natural(_draw(board, at + 1))
        queue[at], queue[other] = queue[other], queue[at]
    head = kept = waiting = 0  # The queue is queue[head:size], then queue[:kept].
    for index in range(len(board.rows)):
        row = int64(board.rows[index])
        board.placed[index] = UNPLACED
        for _ in range(min(size - head + kept, _GREEDY_TRIES)):
            if head == size:
                head, size, kept = 0, kept, 0
            later = int64(queue[natural(min(head + _AHEAD, size - 1))])
            prefetch(board.taken, row + later >> 3)
            prefetch(board.taken, 3 * board.n + row - later >> 3)
            column, head = int64(queue[natural(head)]), head + 1
            if _is_free(board, row, column):
                _toggle(board, row, column)
                board.placed[index] = column
                break
            queue[natural(kept)], kept = column, kept + 1
        if board.placed[index] == UNPLACED:
            board.waiting[waiting], waiting = index, waiting + 1
    for at in range(head, size):
        queue[kept + at - head] = queue[at]
    return waiting


@helper
def _repair_once(board: RepairState, waiting: int) -> int:
    """Try to fill a random waiting row with a random unused column. Returns how many rows now wait.

    If their square is not free, try a swap with a random placed queen: the waiting row takes her
    column, and she takes the unused one. If only one of those moves is legal, it is still made.
    That shifts the conflict elsewhere, which is how the search leaves a dead end.
    """
    slot, spare, other = _draw(board, waiting), _draw(board, waiting), _draw(board, len(board.rows))
    index = board.waiting[slot]
    row, column = int64(board.rows[index]), int64(board.unused[spare])
    if _is_free(board, row, column):
        _toggle(board, row, column)
        board.placed[index] = column
    else:
        her_row, her_column = int64(board.rows[other]), int64(board.placed[other])
        if her_column == UNPLACED:
            return waiting
        _toggle(board, her_row, her_column)
        gives_column = _is_free(board, row, her_column)
        if gives_column:
            _toggle(board, row, her_column)
            board.placed[index] = her_column
        moves = _is_free(board, her_row, column)
        if moves or not gives_column:
            board.placed[other] = column if moves else her_column
            _toggle(board, her_row, board.placed[other])
        if gives_column and not moves:
            board.placed[other], board.waiting[slot] = UNPLACED, other
        if moves and not gives_column:
            board.unused[spare] = her_column
        if not (moves and gives_column):
            return waiting
    board.waiting[slot], board.unused[spare] = board.waiting[waiting - 1], board.unused[waiting - 1]
    return waiting - 1


@kernel
def fill(board: RepairState, patience: int) -> int:
    """Fill the board. Returns the repairs tried, or -1 if over `patience` fail in succession."""
    waiting = _fill_greedily(board)
    tried = last_gain = 0
    while waiting:
        tried += 1
        if _repair_once(board, waiting) < waiting:
            waiting, last_gain = waiting - 1, tried
        elif tried - last_gain > patience:
            return -1
    return tried
