"""A lower bound on the cost of every completion, from prices on the lines.

A node holds whole numbers: `bound`, a `rest` for each open square, and a `slack` for each diagonal
that has no queen. For every completion, at all times,

    its cost = bound + the rests of its squares + the slacks of the diagonals that it leaves empty.

At the root the rests are the weights and all else is 0. The numbers change only by pricing a line:
its price is added to `bound`, and taken from the rest of each of its squares and from its slack.
A completion has exactly one queen on a row or column, and on a diagonal either one queen or the
slack. So the right side gains the price once and loses it once, whatever the price is.

Once no rest or slack is negative, no completion costs less than `bound`, and none that uses a
square costs less than `bound` plus its rest. Floating point only proposes prices, so its errors
can weaken the bound but never falsify it. Nothing overflows: rests start below 2**31, a proposed
price is below 2**36, and a path prices each of under 2**13 lines fewer than 2**11 times.

The proposals are Sinkhorn's scaling. A square gets the share exp(-rest / T), and the lines are
rescaled in turn until rows and columns hold 1 and diagonals at most 1. A line's price is T times
the logarithm of all its rescalings. As T falls, this tends to the bound of the linear relaxation.
"""

from math import sqrt
from typing import Annotated, NamedTuple

from queenslab.models.tuned.compiled.compiling import Array, Table, Words, helper, natural

ROW, COLUMN, SUM, DIFFERENCE = range(4)
NO_SQUARE = 1 << 61
_MAX_EXPONENT, _MAX_FACTOR = 25.0, 1e12
_OVERSHOOT = 1.4  # Rescaling a line too far, as in over-relaxation, about halves the rounds.


class Stack(NamedTuple):
    """The nodes from the root down. Each numbers its own lines from 0, a kind at a time."""

    # For each open square of each node. A node's squares follow its parent's.
    square: Annotated[Array, "i4[::1]"]
    line: Annotated[Array, "u2[:, ::1]"]
    rest: Words
    # For each node.
    span: Table
    """Where its squares start and end."""
    first_line: Table
    """Of each kind, and then the number of lines."""
    slack: Table
    bound: Words
    branches: Table
    """The places of the squares that are still to be tried, the next one last."""
    branch_shares: Annotated[Array, "f8[:, ::1]"]
    waiting: Words
    """How many those are."""
    placed: Words
    # Scratch for one node.
    share: Annotated[Array, "f8[::1]"]
    price: Words
    real: Annotated[Array, "f8[:, ::1]"]


@helper
def tighten(stack: Stack, depth: int, limit: int, heat: float, steps: int, rounds: int) -> bool:
    """Raise a node's bound. False if no completion is within the limit. `heat` is T."""
    for step in range(steps + 1):
        if step:
            _propose(stack, depth, heat, rounds)
        if not _take_minima(stack, depth) or stack.bound[depth] > limit:
            return False
        _close_squares(stack, depth, limit - stack.bound[depth])
    return True


@helper
def _take_minima(stack: Stack, depth: int) -> bool:
    """Price each line at its least rest or slack, which leaves none of them negative."""
    start, end = stack.span[depth, 0], stack.span[depth, 1]
    rest, price, slack, gain = stack.rest[start:end], stack.price, stack.slack[depth], 0
    for kind in range(4):
        line = stack.line[kind][start:end]
        low, high = stack.first_line[depth, kind], stack.first_line[depth, kind + 1]
        for x in range(natural(low), natural(high)):
            price[x] = slack[x] if kind >= SUM else NO_SQUARE
        for at in range(natural(end - start)):
            price[line[at]] = min(price[line[at]], rest[at])
        for x in range(natural(low), natural(high)):
            if price[x] == NO_SQUARE:
                return False
            gain += price[x]
            slack[x] -= price[x] if kind >= SUM else 0
        for at in range(natural(end - start)):
            rest[at] -= price[line[at]]
    stack.bound[depth] += gain
    return True


@helper
def _close_squares(stack: Stack, depth: int, room: int) -> None:
    start = kept = natural(stack.span[depth, 0])
    for at in range(start, natural(stack.span[depth, 1])):
        stack.square[kept], stack.rest[kept] = stack.square[at], stack.rest[at]
        stack.share[kept - start] = stack.share[at - start]
        for kind in range(4):
            stack.line[kind, kept] = stack.line[kind, at]
        kept += natural(stack.rest[at] <= room)
    stack.span[depth, 1] = kept


@helper
def _propose(stack: Stack, depth: int, heat: float, rounds: int) -> None:
    start, end = stack.span[depth, 0], stack.span[depth, 1]
    first, squares = stack.first_line[depth], natural(end - start)
    rest, share, slack, price = stack.rest[start:end], stack.share, stack.slack[depth], stack.price
    held, ratio, factor, most = stack.real[0], stack.real[1], stack.real[2], stack.real[3]
    for at in range(squares):
        share[at] = decay(rest[at] / heat)
    for x in range(natural(first[4])):
        held[x], ratio[x], factor[x], most[x] = 0.0, 1.0, 1.0, _MAX_FACTOR
    for x in range(natural(first[SUM]), natural(first[4])):
        most[x] = 1 / decay(slack[x] / heat)  # A higher price would make the slack negative.
    for turn in range(4 * rounds + 1):  # The rows come first and last.
        kind = turn & 3
        line, before = stack.line[kind][start:end], stack.line[turn + 3 & 3][start:end]
        for at in range(squares):
            share[at] *= ratio[before[at]]
            held[line[at]] += share[at]
        overshoot = _OVERSHOOT if 3 < turn < 4 * rounds else 0.0
        for x in range(natural(first[kind]), natural(first[kind + 1])):
            total, held[x] = held[x] + 1e-12, 0.0
            near = min(max(total, 0.5), 2.0)
            wanted = (1 + near + overshoot * (1 - near)) / ((1 + near) * total)
            ratio[x] = min(wanted, most[x] / factor[x])
            factor[x] = max(factor[x] * ratio[x], 1 / _MAX_FACTOR)
    for x in range(natural(first[4])):
        held[x] = heat * _logarithm(factor[x])
    gain = 0
    for x in range(natural(first[COLUMN]), natural(first[4])):  # The rows get their minima next.
        price[x] = min(int(held[x]), slack[x]) if x >= natural(first[SUM]) else int(held[x])
        slack[x] -= price[x] if x >= natural(first[SUM]) else 0
        gain += price[x]
    stack.bound[depth] += gain
    line = stack.line
    for at in range(squares):
        place = natural(start) + at
        share[at] *= ratio[line[ROW, place]]
        rest[at] -= price[line[1, place]] + price[line[2, place]] + price[line[3, place]]


@helper
def decay(x: float) -> float:
    """About exp(-x), in arithmetic that the compiler can spread over vector lanes."""
    x = min(x, _MAX_EXPONENT) * (1 / 64)
    y = 1 - x + 0.5 * x * x
    for _ in range(6):
        y *= y
    return y


@helper
def _logarithm(x: float) -> float:
    """Likewise rough, and never past 22 either way."""
    root = sqrt(sqrt(sqrt(x)))
    u = (root - 1) / (root + 1)
    return 16 * u * (1 + u * u * (1 / 3))
