"""The sum-of-squares budget, which prunes by the diagonals that the remaining queens can take.

Measure a square from the board's centre as (x, y). Its diagonals have offsets s = x + y and
d = y - x, and s² + d² = 2x² + 2y². The k remaining queens take each empty row and column once.
So however they stand, the totals of s, of d and of s² + d² are known. The last is the budget.
A diagonal is live if it has an open square.

Why the pruning is sound. In one direction, take a window of k consecutive live diagonals whose
offsets add up to the known total less r. Let lo be its first offset and hi the next after it,
with 0 <= r < W = hi - lo. (If no window does, no k diagonals reach the total: no solution.)

1. Let w(s) = (s - lo)(s - hi). The queens' total of w, over both directions, follows from the
   known totals, and is at least that of the two windows, where w is negative. The difference is
   spent exactly on changes: using a diagonal outside lo..hi, or skipping one inside. A change
   costs |w|.
2. Modulo W, using s adds s - lo to the total of offsets and skipping it takes that away, while
   lo and hi do nothing. So a direction's changes must add up to r modulo W.
3. Let f(a) = a(W - a), for a modulo W. A change that adds a costs at least f(a), and
   f(a + b) <= f(a) + f(b). So if one change adds a, all together cost at least its own |w| plus
   f(r - a). Call that the change's price.

Unless r = 0 some change is made, so a direction spends at least its lowest price. What both
leave unspent is the slack. If it is negative, there is no solution. No solution makes a change
whose price exceeds the lowest by more than the slack: such a diagonal is closed if it lies
outside, and must hold a queen if it lies inside.
"""

from typing import Annotated, NamedTuple

import numpy as np

from queenslab.models.tuned.compiled.compiling import Array, Table, helper, lowest_bit, natural
from queenslab.models.tuned.compiled.lanes import VECTOR_BYTES, lanes_above, load
from queenslab.models.tuned.lookahead.line_state import SQUARES_TOTAL, Lines, Stack, close_line

# The columns of `Budget.windows`: how many diagonals are live, which starts the window, and the
# lowest price.
LIVE, FIRST, LOWEST_PRICE = range(3)
INFEASIBLE = 1 << 61  # A cost above any budget. Twice this does not overflow.


class Budget(NamedTuple):
    """What `measure_slack` last found. Each field has a row for each direction."""

    live: Annotated[Array, "u4[:, ::1]"]
    """The diagonals that have an open square."""
    offsets: Table
    prices: Table
    windows: Table


def new_budget(lines: int) -> Budget:
    return Budget(
        live=np.zeros((2, lines), dtype=np.uint32),
        offsets=np.zeros((2, lines), dtype=np.int64),
        prices=np.zeros((2, lines), dtype=np.int64),
        windows=np.zeros((2, 3), dtype=np.int64),
    )


@helper
def measure_slack(lines: Lines, stack: Stack, budget: Budget, depth: int, queens: int) -> int:
    """Choose both windows for the remaining queens, price the changes, and return the slack."""
    slack: int = stack.totals[natural(depth), SQUARES_TOTAL]
    for direction in range(2):
        live = _list_live(lines, stack.counts, budget, depth, direction)
        total = stack.totals[natural(depth), direction]
        slack -= _least_cost(budget, direction, live, queens, total, lines.n)
    return slack


@helper
def _list_live(lines: Lines, counts: Array, budget: Budget, depth: int, direction: int) -> int:
    """Returns how many diagonals are live."""
    side, number = natural(direction), 0
    for first in range(lines.starts[side], lines.starts[natural(direction + 1)], VECTOR_BYTES):
        found = lanes_above(load(counts, depth * counts.shape[1] + first), 0)
        while found:
            line = natural(first + lowest_bit(found))
            found &= found - 1
            budget.live[side, natural(number)] = line
            budget.offsets[side, natural(number)] = lines.offset[line]
            number += 1
    return number


@helper
def _least_cost(budget: Budget, direction: int, live: int, queens: int, total: int, n: int) -> int:
    """A lower bound on the queens' total of squared offsets in this direction."""
    if live < queens:
        return INFEASIBLE
    side, offsets = natural(direction), budget.offsets
    offsets[side, natural(live)] = n  # Beyond the board, to end the last window.
    shortfall, squares, first = total, 0, 0  # The shortfall is r above.
    for index in range(queens):
        shortfall -= offsets[side, index]
        squares += offsets[side, index] ** 2
    while True:  # Slide the window up, for as long as its total stays within the known one.
        low, high = offsets[side, natural(first)], offsets[side, natural(first + queens)]
        if first + queens == live or shortfall < high - low:
            break
        shortfall -= high - low
        squares += high * high - low * low
        first += 1
    if shortfall < 0 or (shortfall > 0 and first + queens == live):
        return INFEASIBLE
    lowest = _price_changes(budget, direction, live, low, high, shortfall)
    budget.windows[side, LIVE] = live
    budget.windows[side, FIRST] = first
    budget.windows[side, LOWEST_PRICE] = lowest
    cost: int = squares + (low + high) * shortfall + lowest
    return cost


@helper
def _price_changes(
    budget: Budget, direction: int, live: int, low: int, high: int, shortfall: int
) -> int:
    """Returns the least that the direction's changes cost. The loop has no branch, for speed."""
    side, width = natural(direction), high - low
    lowest = INFEASIBLE // 2 if shortfall else 0
    for index in range(live):
        past_low = budget.offsets[side, index] - low
        w = past_low * (past_low - width)
        residue = shortfall + past_low if w < 0 else shortfall - past_low  # r - a above.
        residue -= width if residue >= width else 0
        residue += width if residue < 0 else 0
        residue += width if residue < 0 else 0
        # Far from the window it is not fully reduced. Then 0 stands in for f: still a bound.
        price = abs(w) + max(residue * (width - residue), 0)
        budget.prices[side, index] = price if w else 0
        lowest = min(lowest, price if w else lowest)
    return lowest


@helper
def is_too_costly(budget: Budget, direction: int, index: int, slack: int) -> bool:
    """Whether the slack rules out using this diagonal (outside the window) or skipping it (inside).

    `index` is its place among the direction's live diagonals.
    """
    side = natural(direction)
    costly: bool = budget.prices[side, natural(index)] > slack + budget.windows[side, LOWEST_PRICE]
    return costly


@helper
def prune_costly(
    lines: Lines, stack: Stack, budget: Budget, depth: int, queens: int, slack: int
) -> bool:
    """Close the outside diagonals that no solution can afford. True if there were any."""
    closed = False
    for direction in range(2):
        first = budget.windows[direction, FIRST]
        for outside in range(budget.windows[direction, LIVE] - queens):
            index = outside if outside < first else outside + queens
            if is_too_costly(budget, direction, index, slack):
                close_line(lines, stack, depth, budget.live[direction, natural(index)])
                closed = True
    return closed


@helper
def tighter_diagonal(
    counts: Array, budget: Budget, depth: int, queens: int, slack: int, line: int
) -> int:
    """A diagonal that must hold a queen and has fewer open squares than `line`, or else `line`."""
    here = natural(depth)
    fewest = counts[here, natural(line)]
    for direction in range(2):
        first = budget.windows[direction, FIRST]
        for index in range(first, first + queens):
            diagonal = budget.live[direction, natural(index)]
            count = counts[here, diagonal]
            if (count < fewest) & is_too_costly(budget, direction, index, slack):  # One branch.
                line, fewest = diagonal, count
    return line
