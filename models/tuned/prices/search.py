"""Depth-first search for boards within a limit on the cost, a few nodes at a call."""

from typing import Annotated

from queenslab.models.tuned.compiled.compiling import (
    Array,
    Words,
    helper,
    int64,
    kernel,
    natural,
)
from queenslab.models.tuned.prices.bound import SUM, Stack, decay, tighten

_Rises = Annotated[Array, "f8[:, ::1]"]
_STEPS, _ROUNDS = 2, 4
_PRIOR = 2.0  # A square's own record of rises outweighs the average after about this many.
_GROWTH = 1.3  # An average rise shrinks a subtree by a factor of about exp(_GROWTH).
DEPTH, NODES = range(2)


@helper
def _choose_branches(stack: Stack, depth: int, rises: Array) -> None:
    """The row or column whose children promise the smallest subtrees, by their pseudo-costs.

    A queen raises the bound by its rest, and by more the less of a share it had. `rises` has the
    totals of that rise and of the missing share, for each square and then for all.
    """
    start, end = stack.span[depth, 0], stack.span[depth, 1]
    lines, size, average = stack.first_line[depth, SUM], stack.real[0], rises[-1, 0] / rises[-1, 1]
    size[:lines] = 0.0
    for at in range(natural(start), natural(end)):
        square, share = natural(stack.square[at]), min(stack.share[at - natural(start)], 1.0)
        rate = (rises[square, 0] + _PRIOR * average) / (rises[square, 1] + _PRIOR)
        subtree = decay(_GROWTH / average * (stack.rest[at] + rate * (1 - share)))
        size[stack.line[0, at]] += subtree
        size[stack.line[1, at]] += subtree
    best = 0
    for x in range(lines):
        best = x if size[x] < size[best] else best
    line, count = stack.line[int(2 * best >= lines)], 0
    branches, shares = stack.branches[depth], stack.branch_shares[depth]
    for at in range(start, end):
        if line[natural(at)] == best:
            place, share, count = count, stack.share[at - start], count + 1
            while place and shares[place - 1] > share:
                branches[place], shares[place] = branches[place - 1], shares[place - 1]
                place -= 1
            branches[place], shares[place] = at, share
    stack.waiting[depth] = count


@helper
def _place(stack: Stack, depth: int, queen: int, limit: int) -> bool:
    """Make the child node. False if that leaves a row or column no square."""
    line, first, number = stack.line, stack.first_line[depth], stack.price
    bound = stack.bound[depth] + stack.rest[queen]
    a, b, c, d = line[0, queen], line[1, queen], line[2, queen], line[3, queen]
    start = kept = natural(stack.span[depth, 1])
    for at in range(natural(stack.span[depth, 0]), start):
        stack.square[kept], stack.rest[kept] = stack.square[at], stack.rest[at]
        for kind in range(4):
            line[kind, kept] = line[kind, at]
        is_safe = (line[0, at] != a) & (line[1, at] != b) & (line[2, at] != c) & (line[3, at] != d)
        kept += natural(is_safe & (stack.rest[at] <= limit - bound))
    number[: first[4]] = 0
    for at in range(start, kept):
        for kind in range(4):
            number[line[kind, at]] = 1
    bound -= stack.slack[depth, c] + stack.slack[depth, d]  # The loop adds them, but they are used.
    lines = 0
    for kind in range(4):
        stack.first_line[depth + 1, kind] = lines
        for x in range(natural(first[kind]), natural(first[kind + 1])):
            has_square, number[x] = number[x], lines
            stack.slack[depth + 1, natural(lines)] = stack.slack[depth, x]
            bound += stack.slack[depth, x] * (1 - has_square)
            lines += has_square
    for at in range(start, kept):
        for kind in range(4):
            line[kind, at] = number[line[kind, at]]
    stack.first_line[depth + 1, 4], stack.bound[depth + 1] = lines, bound
    stack.span[depth + 1, 0], stack.span[depth + 1, 1] = start, kept
    stack.placed[depth] = stack.square[queen]
    return bool(stack.first_line[depth + 1, SUM] == first[SUM] - 2)


@kernel
def open_root(
    stack: Stack, rises: _Rises, limit: int, heat: float, steps: int, rounds: int
) -> bool:
    """Tighten the root, and choose its branches. False if nothing is within the limit."""
    if not tighten(stack, 0, limit, heat, steps, rounds):
        return False
    _choose_branches(stack, 0, rises)
    return True


@kernel
def advance(stack: Stack, state: Words, rises: _Rises, limit: int, heat: float, nodes: int) -> bool:
    """Go on from `state`, whose depth ends at -1. True if `placed` is a board within the limit."""
    depth, is_found = state[DEPTH], False
    while depth >= 0 and nodes > 0 and not is_found:
        if not stack.waiting[depth]:
            depth -= 1
            continue
        stack.waiting[depth] -= 1
        queen = stack.branches[depth, stack.waiting[depth]]
        missing = 1 - stack.branch_shares[depth, stack.waiting[depth]]
        expected = stack.bound[depth] + stack.rest[queen]
        if expected > limit:
            continue
        nodes -= 1
        state[NODES] += 1
        is_open = _place(stack, depth, queen, limit)
        if is_open and not stack.first_line[depth + 1, SUM]:
            is_found = stack.bound[depth + 1] <= limit
            continue
        is_open = is_open and tighten(stack, depth + 1, limit, heat, _STEPS, _ROUNDS)
        if missing > 0.1:
            rise = stack.bound[depth + 1] - expected if is_open else limit + 2 * heat - expected
            rise = min(max(rise, 0.1 * heat), 30 * rises[-1, 0] / rises[-1, 1])
            for row in int64(stack.square[queen]), len(rises) - 1:
                rises[row, 0] += rise
                rises[row, 1] += missing
        if is_open:
            depth += 1
            _choose_branches(stack, depth, rises)
    state[DEPTH] = depth
    return is_found
