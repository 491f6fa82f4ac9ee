"""A Lagrangian bound on the cost of every completion, from a multiplier for each line.

A node holds whole numbers: `bound`, a `reduced_cost` for each open square, and a `slack` for each
diagonal that has no queen, which is what leaving it empty costs. For every completion, always,

    its cost = bound + the reduced costs of its squares + the slacks of its empty diagonals.

At the root the reduced costs are the weights and all else is 0. The numbers change only by applying
a multiplier to a line: it is added to `bound`, and taken from the reduced cost of each of the
line's squares and from its slack. A completion has exactly one queen on a row or column, and on a
diagonal either one queen or the slack. So the right side gains the multiplier once and loses it
once, whatever its value.

Once no reduced cost or slack is negative, no completion costs less than `bound`, and none that uses
a square costs less than `bound` plus its reduced cost. Floating point only proposes multipliers, so
its errors can weaken the bound but never falsify it. Nothing overflows: reduced costs start below
2**31, a proposed multiplier is below 2**36, and a path applies one to each of under 2**13 lines
fewer than 2**11 times.

The proposals are Sinkhorn's scaling, at a temperature T. A square gets exp(-reduced cost / T) as
its share of a queen, and the lines are rescaled in turn until rows and columns hold 1 and diagonals
at most 1. A line's multiplier is T times the logarithm of all its rescalings. As T falls, this
tends to the bound of the linear relaxation.
"""

from math import sqrt
from typing import Annotated, NamedTuple

from queenslab.models.tuned.compiled.compiling import Array, Table, Words, helper, natural

ROW, COLUMN, SUM, DIFFERENCE = range(4)
"""The kinds of line. Those from SUM on are the diagonals."""
KINDS = 4
START, END = range(2)
_NO_SQUARE = 1 << 61  # The least reduced cost of a line that has no square.
_MAX_EXPONENT = 25.0  # No share is much below exp(-25), so that none vanishes.
_MAX_FACTOR = 1e12  # The most that all the rescalings of a line may come to, either way.
_TINY_SHARE = 1e-12  # Keeps a line that holds nothing from a division by zero.
_OVERSHOOT = 1.4  # Rescaling a line too far, as in over-relaxation, about halves the rounds.


class Stack(NamedTuple):
    """The nodes from the root down. Each numbers its own lines from 0, a kind at a time."""

    # For each open square of each node. A node's squares follow its parent's.
    square: Annotated[Array, "i4[::1]"]
    """Its number among the puzzle's open squares."""
    line: Annotated[Array, "u2[:, ::1]"]
    """For each kind, the line through it."""
    reduced_cost: Words
    # For each node.
    span: Table
    """The START and the END of its squares."""
    first_line: Table
    """Of each kind, and then at KINDS the number of lines."""
    slack: Table
    bound: Words
    branches: Table
    """The places of the squares that are still to be tried, the next one last."""
    branch_shares: Annotated[Array, "f8[:, ::1]"]
    waiting: Words
    """How many branches are still to be tried."""
    placed: Words
    """The square that is being tried."""
    # For the node in hand.
    share: Annotated[Array, "f8[::1]"]
    """How much of a queen each of its squares has."""
    scratch_words: Words
    """A whole number for each line."""
    scratch_reals: Annotated[Array, "f8[:, ::1]"]
    """Four real numbers for each line."""


@helper
def tighten(
    stack: Stack, depth: int, limit: int, temperature: float, steps: int, rounds: int
) -> bool:
    """Raise a node's bound. False if no completion is within the limit."""
    for step in range(steps + 1):
        if step > 0:
            _scale_by_sinkhorn(stack, depth, temperature, rounds)
        if not _subtract_minima(stack, depth) or stack.bound[depth] > limit:
            return False
        _close_dear_squares(stack, depth, limit - stack.bound[depth])
    return True


@helper
def _subtract_minima(stack: Stack, depth: int) -> bool:
    """Apply each line's least reduced cost or slack to it, which leaves none of them negative.

    False if a row or column has no square.
    """
    start, end = stack.span[depth, START], stack.span[depth, END]
    reduced_cost, slack = stack.reduced_cost[start:end], stack.slack[depth]
    multiplier = stack.scratch_words
    gain = 0
    for kind in range(KINDS):
        is_diagonal = kind >= SUM
        line_of = stack.line[kind][start:end]
        low, high = stack.first_line[depth, kind], stack.first_line[depth, kind + 1]
        for line in range(natural(low), natural(high)):
            multiplier[line] = slack[line] if is_diagonal else _NO_SQUARE
        for at in range(natural(end - start)):
            multiplier[line_of[at]] = min(multiplier[line_of[at]], reduced_cost[at])
        for line in range(natural(low), natural(high)):
            if multiplier[line] == _NO_SQUARE:
                return False
            gain += multiplier[line]
            if is_diagonal:
                slack[line] -= multiplier[line]
        for at in range(natural(end - start)):
            reduced_cost[at] -= multiplier[line_of[at]]
    stack.bound[depth] += gain
    return True


@helper
def _close_dear_squares(stack: Stack, depth: int, gap: int) -> None:
    """Reduced-cost fixing: drop each square that costs more than the gap up to the limit."""
    start = kept = natural(stack.span[depth, START])
    for at in range(start, natural(stack.span[depth, END])):
        stack.square[kept] = stack.square[at]
        stack.reduced_cost[kept] = stack.reduced_cost[at]
        stack.share[kept - start] = stack.share[at - start]
        for kind in range(KINDS):
            stack.line[kind, kept] = stack.line[kind, at]
        # A branch here would be mispredicted, so a dropped square is copied and then overwritten.
        kept += natural(stack.reduced_cost[at] <= gap)
    stack.span[depth, END] = kept


@helper
def _scale_by_sinkhorn(stack: Stack, depth: int, temperature: float, rounds: int) -> None:
    """Find the squares' shares, and apply the multipliers that they stand for."""
    start, end = stack.span[depth, START], stack.span[depth, END]
    first, squares = stack.first_line[depth], natural(end - start)
    reduced_cost, share, slack = stack.reduced_cost[start:end], stack.share, stack.slack[depth]
    held = stack.scratch_reals[0]  # The total of a line's shares.
    ratio = stack.scratch_reals[1]  # Its latest rescaling.
    factor = stack.scratch_reals[2]  # The product of all its rescalings.
    max_factor = stack.scratch_reals[3]
    for at in range(squares):
        share[at] = decay(reduced_cost[at] / temperature)
    for line in range(natural(first[KINDS])):
        held[line] = 0.0
        ratio[line] = factor[line] = 1.0
        max_factor[line] = _MAX_FACTOR
    for line in range(natural(first[SUM]), natural(first[KINDS])):
        # A higher multiplier would make the diagonal's slack negative.
        max_factor[line] = 1 / decay(slack[line] / temperature)

    last_turn = KINDS * rounds  # The rows come first and last.
    for turn in range(last_turn + 1):
        kind, kind_before = turn % KINDS, (turn - 1) % KINDS
        line_of, line_before = stack.line[kind][start:end], stack.line[kind_before][start:end]
        for at in range(squares):
            share[at] *= ratio[line_before[at]]
            held[line_of[at]] += share[at]
        overshoot = _OVERSHOOT if KINDS <= turn < last_turn else 0.0
        for line in range(natural(first[kind]), natural(first[kind + 1])):
            total = held[line] + _TINY_SHARE
            held[line] = 0.0
            # 1 / total, and about (1 / total) ** (overshoot / 2) more, within bounds.
            near = min(max(total, 0.5), 2.0)
            wanted = (1 + near + overshoot * (1 - near)) / ((1 + near) * total)
            ratio[line] = min(wanted, max_factor[line] / factor[line])
            factor[line] = max(factor[line] * ratio[line], 1 / _MAX_FACTOR)

    proposed, multiplier = held, stack.scratch_words
    for line in range(natural(first[KINDS])):
        proposed[line] = temperature * _logarithm(factor[line])
    gain = 0
    # The rows need none, since they get their minima next.
    for line in range(natural(first[COLUMN]), natural(first[KINDS])):
        multiplier[line] = int(proposed[line])
        if line >= natural(first[SUM]):
            multiplier[line] = min(multiplier[line], slack[line])
            slack[line] -= multiplier[line]
        gain += multiplier[line]
    stack.bound[depth] += gain
    lines = stack.line
    for at in range(squares):
        place = natural(start) + at
        share[at] *= ratio[lines[ROW, place]]
        reduced_cost[at] -= (
            multiplier[lines[COLUMN, place]]
            + multiplier[lines[SUM, place]]
            + multiplier[lines[DIFFERENCE, place]]
        )


@helper
def decay(x: float) -> float:
    """About exp(-x), in arithmetic that the compiler can spread over vector lanes.

    It squares three terms of the series of exp(-x / 64) six times.
    """
    x = min(x, _MAX_EXPONENT) * (1 / 64)
    y = 1 - x + 0.5 * x * x
    for _ in range(6):
        y *= y
    return y


@helper
def _logarithm(x: float) -> float:
    """About log(x), and never past 22 either way, likewise for vector lanes.

    It takes two terms of the series of 2 artanh(u), which is the logarithm of the eighth root.
    """
    root = sqrt(sqrt(sqrt(x)))
    u = (root - 1) / (root + 1)
    return 16 * u * (1 + u * u * (1 / 3))
