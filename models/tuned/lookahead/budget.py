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

from queenslab.models.tuned.compiled.compiling import helper, lowest_bit, natural
from queenslab.models.tuned.compiled.lanes import VECTOR_BYTES, lanes_above, load
from queenslab.models.tuned.lookahead.line_state import SQUARES_TOTAL, Lines, Stack, close_line

# The columns of `Stack.windows`, which has an entry for each direction.
LIVE, FIRST, LOWEST_PRICE = range(3)
INFEASIBLE = 1 << 61  # A cost above any budget. Twice this does not overflow.


@helper
def measure_slack(lines: Lines, stack: Stack, depth: int, queens: int) -> int:
    """Choose both windows for the remaining queens, price the changes, and return the slack."""
    slack: int = stack.totals[natural(depth), SQUARES_TOTAL]
    for direction in range(2):
        slack -= _least_cost(lines, stack, depth, queens, direction)
    return slack


@helper
def _least_cost(lines: Lines, stack: Stack, depth: int, queens: int, direction: int) -> int:
    """A lower bound on the queens' total of squared offsets in this direction."""
    side, offsets = natural(direction), stack.live_offsets
    number = _list_live(lines, stack, depth, direction)
    if number < queens:
        return INFEASIBLE
    offsets[side, natural(number)] = lines.n  # Beyond the board, to end the last window.
    short, squares, first = stack.totals[natural(depth), side], 0, 0
    for index in range(queens):
        short, squares = short - offsets[side, index], squares + offsets[side, index] ** 2
    while True:
        low, high = offsets[side, natural(first)], offsets[side, natural(first + queens)]
        if first + queens == number or short < high - low:
            break
        short, squares, first = short - high + low, squares + high * high - low * low, first + 1
    if short < 0 or (short > 0 and first + queens == number):
        return INFEASIBLE
    lowest = _price_changes(stack, direction, number, low, high, short)
    windows = stack.windows
    windows[side, LIVE], windows[side, FIRST], windows[side, LOWEST_PRICE] = number, first, lowest
    cost: int = squares + (low + high) * short + lowest
    return cost


@helper
def _list_live(lines: Lines, stack: Stack, depth: int, direction: int) -> int:
    side, number = natural(direction), 0
    for first in range(lines.starts[side], lines.starts[natural(direction + 1)], VECTOR_BYTES):
        found = lanes_above(load(stack.counts, depth * stack.counts.shape[1] + first), 0)
        while found:
            line = natural(first + lowest_bit(found))
            stack.live[side, natural(number)] = line
            stack.live_offsets[side, natural(number)] = lines.offset[line]
            found, number = found & found - 1, number + 1
    return number


@helper
def _price_changes(
    stack: Stack, direction: int, number: int, low: int, high: int, short: int
) -> int:
    """Returns the least that the direction's changes cost."""
    side, width = natural(direction), high - low
    lowest = INFEASIBLE // 2 if short else 0
    for index in range(number):
        past_low = stack.live_offsets[side, index] - low
        w = past_low * (past_low - width)
        rest = short + past_low if w < 0 else short - past_low
        rest += width if rest < 0 else 0
        rest += width if rest < 0 else -width if rest >= width else 0
        # Far from the window `rest` is not fully reduced. Then 0 stands in for f: still a bound.
        price = abs(w) + max(rest * (width - rest), 0)
        stack.prices[side, index] = price if w else 0
        lowest = min(lowest, price if w else lowest)
    return lowest


@helper
def is_too_costly(stack: Stack, direction: int, index: int, slack: int) -> bool:
    """Whether the slack rules out using this diagonal (outside the window) or skipping it (inside).

    `index` is its place among the direction's live diagonals.
    """
    side = natural(direction)
    costly: bool = stack.prices[side, natural(index)] > slack + stack.windows[side, LOWEST_PRICE]
    return costly


@helper
def prune_costly(lines: Lines, stack: Stack, depth: int, queens: int, slack: int) -> bool:
    """Close the outside diagonals that no solution can afford. True if there were any."""
    closed = False
    for direction in range(2):
        first = stack.windows[direction, FIRST]
        for outside in range(stack.windows[direction, LIVE] - queens):
            index = outside if outside < first else outside + queens
            if is_too_costly(stack, direction, index, slack):
                close_line(lines, stack, depth, stack.live[direction, natural(index)])
                closed = True
    return closed


@helper
def tighter_diagonal(
    lines: Lines, stack: Stack, depth: int, queens: int, slack: int, line: int
) -> int:
    """A diagonal that must hold a queen and has fewer open squares than `line`, or else `line`."""
    here = natural(depth)
    fewest = stack.counts[here, natural(line)]
    for direction in range(2):
        first = stack.windows[direction, FIRST]
        for index in range(first, first + queens):
            diagonal = stack.live[direction, natural(index)]
            count = stack.counts[here, diagonal]
            if (count < fewest) & is_too_costly(stack, direction, index, slack):
                line, fewest = diagonal, count
    return line
