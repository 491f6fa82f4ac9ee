"""Row-order backtracking on bit masks, one board at a time."""

from collections.abc import Callable

from queenslab.models.tuned.bitmask.plan import Plan
from queenslab.models.tuned.compiled.compiling import Table, kernel, lowest_bit
from queenslab.models.tuned.compiled.partial_board import Extend

# The columns of the search's stack, which has an entry for each empty row.
UNTRIED, CHOSEN, BOARD = range(3)
STACK_WIDTH = BOARD + 4

Advance = Callable[[Plan, Table, int, int, Table], tuple[int, int, int]]


def compile_advance(rules: str, extend: Extend) -> Advance:
    def advance(
        plan: Plan, stack: Table, depth: int, max_placements: int, found: Table
    ) -> tuple[int, int, int]:
        """Search on from `depth` until `found` is full or `max_placements` queens have been placed.

        Returns the new depth (-1 when the search is over), the number of solutions written to
        `found`, and the queens placed.
        """
        last = len(plan.rows) - 1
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
            board = (
                stack[depth, BOARD],
                stack[depth, BOARD + 1],
                stack[depth, BOARD + 2],
                stack[depth, BOARD + 3],
            )
            gap = plan.rows[depth + 1] - plan.rows[depth]
            child, closed = extend(plan, depth, gap, board, queen)
            below = plan.open_squares[depth + 1] & ~closed
            if below:
                depth += 1
                stack[depth, UNTRIED] = below
                stack[depth, BOARD] = child[0]
                stack[depth, BOARD + 1] = child[1]
                stack[depth, BOARD + 2] = child[2]
                if len(child) == 4:
                    stack[depth, BOARD + 3] = child[-1]
        return depth, solutions, placed

    return kernel(advance, rules)
