"""Depth-first search for boards within a limit on the cost, a few nodes at a call.

It branches by pseudo-costs. A queen raises the bound by her square's reduced cost, and then by
more, the smaller the square's share was. A pseudo-cost is that further rise, as seen so far, for
each unit of share that was missing.
"""

from typing import Annotated

from queenslab.models.tuned.compiled.compiling import (
    Array,
    Words,
    helper,
    int64,
    kernel,
    natural,
)
from queenslab.models.tuned.prices.bound import (
    COLUMN,
    DIFFERENCE,
    END,
    KINDS,
    ROW,
    START,
    SUM,
    Stack,
    decay,
    tighten,
)

History = Annotated[Array, "f8[:, ::1]"]
"""For each square, and last for ALL_SQUARES, the totals of the RISE and of the MISSING share."""
RISE, MISSING = range(2)
ALL_SQUARES = -1
DEPTH, NODES = range(2)
"""The words of a search's state."""
_STEPS, _ROUNDS = 2, 4  # For `tighten`, at every node below the root.
_PRIOR = 2.0  # A square's own record of rises outweighs the average after about this many.
_GROWTH = 1.3  # An average rise shrinks a subtree by a factor of about exp(_GROWTH).
_MIN_MISSING = 0.1  # A square that lacked less of a queen says little about its pseudo-cost.
_MIN_RISE = 0.1  # In temperatures.
_MAX_RISE = 30  # In average pseudo-costs.
_DEAD_END_RISE = 2  # A dead end counts as a bound this many temperatures past the limit.


@helper
def _choose_branches(stack: Stack, depth: int, history: Array) -> None:
    """Take the row or column whose children promise the smallest subtrees."""
    start, end = stack.span[depth, START], stack.span[depth, END]
    rows_and_columns = stack.first_line[depth, SUM]
    average = history[ALL_SQUARES, RISE] / history[ALL_SQUARES, MISSING]
    size = stack.scratch_reals[0]
    size[:rows_and_columns] = 0.0
    for at in range(natural(start), natural(end)):
        square = natural(stack.square[at])
        share = min(stack.share[at - natural(start)], 1.0)
        rises, missing = history[square, RISE], history[square, MISSING]
        pseudo_cost = (rises + _PRIOR * average) / (missing + _PRIOR)
        subtree = decay(_GROWTH / average * (stack.reduced_cost[at] + pseudo_cost * (1 - share)))
        size[stack.line[ROW, at]] += subtree
        size[stack.line[COLUMN, at]] += subtree
    best = 0
    for line in range(rows_and_columns):
        if size[line] < size[best]:
            best = line
    line_of = stack.line[ROW if best < stack.first_line[depth, COLUMN] else COLUMN]

    # An insertion sort, which puts the largest share last.
    branches, shares = stack.branches[depth], stack.branch_shares[depth]
    count = 0
    for at in range(start, end):
        if line_of[natural(at)] == best:
            share = stack.share[at - start]
            place = count
            while place > 0 and shares[place - 1] > share:
                branches[place], shares[place] = branches[place - 1], shares[place - 1]
                place -= 1
            branches[place], shares[place] = at, share
            count += 1
    stack.waiting[depth] = count


@helper
def _place(stack: Stack, depth: int, queen: int, limit: int) -> bool:
    """Make the child node. False if that leaves a row or column no square.

    Its loops add truth values where a branch would often be mispredicted: every square or line is
    written, and one that is not kept is overwritten by the next.
    """
    lines, first = stack.line, stack.first_line[depth]
    bound = stack.bound[depth] + stack.reduced_cost[queen]
    row, column = lines[ROW, queen], lines[COLUMN, queen]
    rising, falling = lines[SUM, queen], lines[DIFFERENCE, queen]

    # Keep the squares that she does not attack, and that are within the limit.
    start = kept = natural(stack.span[depth, END])
    for at in range(natural(stack.span[depth, START]), start):
        stack.square[kept] = stack.square[at]
        stack.reduced_cost[kept] = stack.reduced_cost[at]
        for kind in range(KINDS):
            lines[kind, kept] = lines[kind, at]
        is_safe = (
            (lines[ROW, at] != row)
            & (lines[COLUMN, at] != column)
            & (lines[SUM, at] != rising)
            & (lines[DIFFERENCE, at] != falling)
        )
        kept += natural(is_safe & (stack.reduced_cost[at] <= limit - bound))

    # Number afresh the lines that still have a square. At first, `number` only marks them with 1.
    number = stack.scratch_words
    number[: first[KINDS]] = 0
    for at in range(start, kept):
        for kind in range(KINDS):
            number[lines[kind, at]] = 1
    # A diagonal with no square stays empty, so the loop adds its slack. Her two are not empty.
    bound -= stack.slack[depth, rising] + stack.slack[depth, falling]
    count = 0
    for kind in range(KINDS):
        stack.first_line[depth + 1, kind] = count
        for line in range(natural(first[kind]), natural(first[kind + 1])):
            has_square = number[line]
            number[line] = count
            stack.slack[depth + 1, natural(count)] = stack.slack[depth, line]
            bound += stack.slack[depth, line] * (1 - has_square)
            count += has_square
    for at in range(start, kept):
        for kind in range(KINDS):
            lines[kind, at] = number[lines[kind, at]]

    stack.first_line[depth + 1, KINDS] = count
    stack.bound[depth + 1] = bound
    stack.span[depth + 1, START], stack.span[depth + 1, END] = start, kept
    stack.placed[depth] = stack.square[queen]
    rows_and_columns_lost = first[SUM] - stack.first_line[depth + 1, SUM]
    return bool(rows_and_columns_lost == 2)


@kernel
def open_root(
    stack: Stack, history: History, limit: int, temperature: float, steps: int, rounds: int
) -> bool:
    """Tighten the root, and choose its branches. False if nothing is within the limit."""
    if not tighten(stack, 0, limit, temperature, steps, rounds):
        return False
    _choose_branches(stack, 0, history)
    return True


@kernel
def advance(
    stack: Stack, state: Words, history: History, limit: int, temperature: float, nodes: int
) -> bool:
    """Go on from `state`, whose depth ends at -1. True if `placed` is a board within the limit."""
    depth = state[DEPTH]
    is_found = False
    while depth >= 0 and nodes > 0 and not is_found:
        if not stack.waiting[depth]:
            depth -= 1
            continue
        stack.waiting[depth] -= 1
        queen = stack.branches[depth, stack.waiting[depth]]
        missing = 1 - stack.branch_shares[depth, stack.waiting[depth]]
        expected = stack.bound[depth] + stack.reduced_cost[queen]
        if expected > limit:
            continue
        nodes -= 1
        state[NODES] += 1
        is_open = _place(stack, depth, queen, limit)
        if is_open:
            rows_and_columns_left = stack.first_line[depth + 1, SUM]
            if rows_and_columns_left == 0:
                is_found = stack.bound[depth + 1] <= limit
                continue
            is_open = tighten(stack, depth + 1, limit, temperature, _STEPS, _ROUNDS)
        if missing > _MIN_MISSING:
            if is_open:
                rise = stack.bound[depth + 1] - expected
            else:
                rise = limit + _DEAD_END_RISE * temperature - expected
            most = _MAX_RISE * history[ALL_SQUARES, RISE] / history[ALL_SQUARES, MISSING]
            rise = min(max(rise, _MIN_RISE * temperature), most)
            for entry in int64(stack.square[queen]), ALL_SQUARES:
                history[entry, RISE] += rise
                history[entry, MISSING] += missing
        if is_open:
            depth += 1
            _choose_branches(stack, depth, history)
    state[DEPTH] = depth
    return is_found
