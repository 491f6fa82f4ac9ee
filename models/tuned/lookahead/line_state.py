"""The data of the `lookahead` search, and placing a queen.

Open squares are numbered, and a set of them is a bit set of 64-bit words. Lines are numbered too,
in parts that are each padded to whole vectors:

1. Those that need a queen: the empty rows, the empty columns, the regions or the diagonals of a
   torus, and the `exactly_one` groups.
2. Where the diagonals are the classic ones, each direction's in order across the board.
3. The `at_most_one` groups.
"""

from typing import Annotated, NamedTuple

from queenslab.models.tuned.compiled.compiling import (
    Array,
    Table,
    Words,
    bit_count,
    helper,
    int64,
    lowest_bit,
    natural,
)
from queenslab.models.tuned.compiled.lanes import VECTOR_BYTES, load, store

FILLED = 255
"""In `Stack.counts`, marks a line that needed a queen and has her, and the padding after those."""

# The columns of `Stack.totals`: what the remaining queens' diagonal offsets must add up to.
SQUARES_TOTAL = 2  # 0 and 1 are the plain totals of the two directions.


class Lines(NamedTuple):
    """What does not change during a search."""

    of_square: Annotated[Array, "u4[:, ::1]"]
    """Each square's row, column and two diagonals. Among regions, its region is the third."""
    squares: Table
    """The set of each line's squares."""
    offset: Words
    """Each diagonal's signed distance from the centre."""
    starts: Words
    """Where each direction's diagonals start, and where the last ends."""
    needed: int
    """How many lines need a queen."""
    n: int


class OtherRules(NamedTuple):
    """What the four lines of each square leave out. Under the classic rules both are empty."""

    groups: Words
    """The regions and groups. They may be long and overlap, so each node counts them afresh."""
    neighbours: Annotated[Array, "u4[:, ::1]"]
    """The squares that a queen on each square attacks by a knight's move, or by touching."""


class Stack(NamedTuple):
    """The positions on the way to the current one, by depth: the number of queens placed."""

    open: Table
    counts: Annotated[Array, "u1[:, ::1]"]
    """How many open squares each line has."""
    totals: Table


@helper
def close(lines: Lines, stack: Stack, depth: int, word: int, squares: int) -> None:
    """Close those of a word's squares that are open."""
    here, at = natural(depth), natural(word)
    squares &= stack.open[here, at]
    stack.open[here, at] ^= squares
    while squares:
        square = natural(64 * word + lowest_bit(squares))
        squares &= squares - 1
        for direction in range(4):
            stack.counts[here, lines.of_square[square, direction]] -= 1


@helper
def close_line(lines: Lines, stack: Stack, depth: int, line: int) -> None:
    for word in range(lines.squares.shape[1]):
        close(lines, stack, depth, word, lines.squares[line, word])


@helper
def place(lines: Lines, stack: Stack, depth: int, square: int) -> None:
    """Make the position at `depth + 1`: that at `depth` with a queen on the square."""
    here, below = natural(depth), natural(depth + 1)
    width = stack.counts.shape[1]
    for at in range(depth * width, (depth + 1) * width, VECTOR_BYTES):
        store(stack.counts, at + width, load(stack.counts, at))
    row, column = lines.of_square[square, 0], lines.of_square[square, 1]
    rising, falling = lines.of_square[square, 2], lines.of_square[square, 3]
    on = lines.squares
    for word in range(on.shape[1]):
        stack.open[below, word] = stack.open[here, word]
        attacked = on[row, word] | on[column, word] | on[rising, word] | on[falling, word]
        close(lines, stack, depth + 1, word, attacked)
    stack.counts[below, row] = stack.counts[below, column] = FILLED
    if falling < lines.needed:  # On a torus.
        stack.counts[below, rising] = stack.counts[below, falling] = FILLED
    s, d = lines.offset[rising], lines.offset[falling]  # As `budget.py` names them.
    stack.totals[below, 0] = stack.totals[here, 0] - s
    stack.totals[below, 1] = stack.totals[here, 1] - d
    stack.totals[below, SQUARES_TOTAL] = stack.totals[here, SQUARES_TOTAL] - s * s - d * d


@helper
def keep_other_rules(
    lines: Lines, others: OtherRules, stack: Stack, depth: int, square: int
) -> None:
    """After `place`, with the same depth and square."""
    here, below = natural(depth), natural(depth + 1)
    for index in range(others.neighbours.shape[1]):
        neighbour = int64(others.neighbours[natural(square), index])
        close(lines, stack, depth + 1, neighbour >> 6, 1 << (neighbour & 63))
    word, bit = natural(square >> 6), 1 << (square & 63)
    for index in range(len(others.groups)):
        if lines.squares[natural(others.groups[index]), word] & bit:
            close_line(lines, stack, depth + 1, others.groups[index])
    for index in range(len(others.groups)):
        group = natural(others.groups[index])
        if stack.counts[here, group] == FILLED or lines.squares[group, word] & bit:
            stack.counts[below, group] = FILLED
        else:
            count = 0
            for each in range(lines.squares.shape[1]):
                count += bit_count(stack.open[below, each] & lines.squares[group, each])
            stack.counts[below, group] = min(count, FILLED - 1)
