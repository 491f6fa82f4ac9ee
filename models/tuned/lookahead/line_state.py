"""The data of the `lookahead` search, and placing a queen.

Open squares are numbered, and a set of them is a bit set of 64-bit words. Lines are numbered too, in
parts that are each padded to whole vectors:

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

ROOMY = 2_000
"""A search counts as roomy once the budget has pruned nothing for this many branchings."""

# The columns of `Stack.totals`: what the remaining queens' diagonal offsets must add up to.
SQUARES_TOTAL = 2  # 0 and 1 are the plain totals of the two directions.
# The columns of `Stack.frames`: the next choice to try, where the choices end, and the count of
# nodes when the search reached this position.
NEXT, END, NODES_BEFORE = range(3)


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
    groups: Words
    """The regions and groups. They may be long and overlap, so each node counts them afresh."""
    neighbours: Annotated[Array, "u4[:, ::1]"]
    """The squares that a queen on each attacks besides: by a knight's move, or by touching."""
    n: int
    tightest: bool = True
    """This and the next two turn a technique on or off."""
    budget: bool = True
    beliefs: bool = True


class Stack(NamedTuple):
    """One thread's search. The first six fields are indexed by depth: the queens placed."""

    open: Table
    counts: Annotated[Array, "u1[:, ::1]"]
    """How many open squares each line has."""
    totals: Table
    choices: Annotated[Array, "u4[:, ::1]"]
    frames: Table
    usual_nodes: Annotated[Array, "f8[::1]"]
    """A running mean of the nodes under a branching at each depth."""
    failures: Words
    """How often each line that needs a queen has been left with no open square."""
    idle: Words
    """One number: the branchings since the budget last pruned anything."""
    live: Annotated[Array, "u4[:, ::1]"]
    """Each direction's diagonals that have an open square, as the budget last saw them."""
    live_offsets: Table
    prices: Table
    windows: Table
    messages: Annotated[Array, "f4[:, ::1]"]
    belief: Annotated[Array, "f4[::1]"]
    listed: Annotated[Array, "u4[::1]"]
    line_sums: Annotated[Array, "f4[:, ::1]"]


@helper
def close(lines: Lines, stack: Stack, depth: int, word: int, squares: int) -> None:
    """Close those of a word's squares that are open."""
    first, here, at = 64 * word, natural(depth), natural(word)
    squares &= stack.open[here, at]
    stack.open[here, at] ^= squares
    while squares:
        square = natural(first + lowest_bit(squares))
        squares &= squares - 1
        for direction in range(4):
            stack.counts[here, lines.of_square[square, direction]] -= 1


@helper
def close_line(lines: Lines, stack: Stack, depth: int, line: int) -> None:
    for word in range(lines.squares.shape[1]):
        close(lines, stack, depth, word, lines.squares[line, word])


@helper
def place(lines: Lines, stack: Stack, depth: int, square: int) -> None:
    """Make the state at `depth + 1`: that at `depth` with a queen on the square."""
    here, below = natural(depth), natural(depth + 1)
    width = stack.counts.shape[1]
    for at in range(depth * width, (depth + 1) * width, VECTOR_BYTES):
        store(stack.counts, at + width, load(stack.counts, at))
    on, of = lines.squares, lines.of_square
    row, column, rising, falling = of[square, 0], of[square, 1], of[square, 2], of[square, 3]
    for word in range(on.shape[1]):
        stack.open[below, word] = stack.open[here, word]
        attacked = on[row, word] | on[column, word] | on[rising, word] | on[falling, word]
        close(lines, stack, depth + 1, word, attacked)
    stack.counts[below, row] = stack.counts[below, column] = FILLED
    if rising < lines.needed:
        stack.counts[below, rising] = FILLED
    if falling < lines.needed:
        stack.counts[below, falling] = FILLED
    if lines.neighbours.shape[1] or len(lines.groups):
        _keep_other_rules(lines, stack, depth, square)
    s, d = lines.offset[rising], lines.offset[falling]
    stack.totals[below, 0] = stack.totals[here, 0] - s
    stack.totals[below, 1] = stack.totals[here, 1] - d
    stack.totals[below, SQUARES_TOTAL] = stack.totals[here, SQUARES_TOTAL] - s * s - d * d


@helper
def _keep_other_rules(lines: Lines, stack: Stack, depth: int, square: int) -> None:
    """The rest of `place`, for the neighbours and the groups."""
    here, below = natural(depth), natural(depth + 1)
    for index in range(lines.neighbours.shape[1]):
        neighbour = int64(lines.neighbours[natural(square), index])
        close(lines, stack, depth + 1, neighbour >> 6, 1 << (neighbour & 63))
    word, bit = natural(square >> 6), 1 << (square & 63)
    for index in range(len(lines.groups)):
        if lines.squares[natural(lines.groups[index]), word] & bit:
            close_line(lines, stack, depth + 1, lines.groups[index])
    for index in range(len(lines.groups)):
        group = natural(lines.groups[index])
        if stack.counts[here, group] == FILLED or lines.squares[group, word] & bit:
            stack.counts[below, group] = FILLED
        else:
            count = 0
            for each in range(lines.squares.shape[1]):
                count += bit_count(stack.open[below, each] & lines.squares[group, each])
            stack.counts[below, group] = min(count, FILLED - 1)
