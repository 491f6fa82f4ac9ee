"""Row-order backtracking on bit masks. Bit c of a word stands for column c."""

from queenslab.models.tuned.compiled.compiling import (
    Table,
    Words,
    kernel,
    lowest_bit,
    shift_right,
)

# The columns of the search's stack, which has an entry for each empty row.
UNTRIED, COLUMNS, LEFTWARD, RIGHTWARD, CHOSEN = range(5)
STACK_WIDTH = 5


@kernel
def advance(
    open_squares: Words, gaps: Words, stack: Table, depth: int, max_placements: int, found: Table
) -> tuple[int, int, int]:
    """Search on from `depth` until `found` is full or `max_placements` queens have been placed.

    `gaps[i]` is the distance from empty row i to the next. Returns the new depth (-1 when the
    search is over), the number of solutions written to `found`, and the queens placed.
    """
    last = len(open_squares) - 1
    solutions = placed = 0
    while depth >= 0 and placed < max_placements and solutions < len(found):
        untried = stack[depth, UNTRIED]
        if untried == 0:
            depth -= 1
            continue
        queen = untried & -untried
        stack[depth, UNTRIED] = untried ^ queen
        stack[depth, CHOSEN] = queen
        placed += 1
        if depth == last:
            for row in range(last + 1):
                found[solutions, row] = lowest_bit(stack[row, CHOSEN])
            solutions += 1
            continue
        columns = stack[depth, COLUMNS] | queen
        leftward = shift_right(stack[depth, LEFTWARD] | queen, gaps[depth])
        rightward = (stack[depth, RIGHTWARD] | queen) << gaps[depth]
        below = open_squares[depth + 1] & ~(columns | leftward | rightward)
        if below:
            depth += 1
            stack[depth, UNTRIED], stack[depth, COLUMNS] = below, columns
            stack[depth, LEFTWARD], stack[depth, RIGHTWARD] = leftward, rightward
    return depth, solutions, placed
