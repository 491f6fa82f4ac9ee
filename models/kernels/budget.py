"""The sum-of-squares budget, which prunes by the diagonals that the remaining queens can take.

Measure a square from the board's centre as (x, y). Its diagonals have offsets s = x + y and
d = y - x, and s² + d² = 2x² + 2y². The k remaining queens take each empty row and column once.
So however they stand, the totals of s, of d and of s² + d² are known.

Why the pruning is sound. For one direction take any numbers lo and hi, and let
w(s) = (s - lo)(s - hi). Do the same for d. The queens' total of w, over both directions, follows
from the three known totals. Queens stand on different live diagonals, so that total is at least
the sum of the negative w among the live diagonals. Call the difference the slack: it is exactly
the positive w of the diagonals used plus the -w of the negative ones skipped. Therefore:

- if the slack is negative, there is no solution;
- no solution uses a diagonal whose w exceeds the slack;
- every solution uses a diagonal whose -w exceeds the slack.

This holds for any lo and hi. The slack is least when they bound a window of k live diagonals
whose offsets add up to just below the known total, so that is the choice. If even the k lowest
offsets add up to too much, or the k highest to too little, there is no solution either.
"""

from queenslab.models.kernels.compiling import helper, lowest_bit, natural
from queenslab.models.kernels.lanes import VECTOR_BYTES, lanes_above, load
from queenslab.models.kernels.line_state import SQUARES_TOTAL, Lines, Stack, close_line

# The columns of `Stack.windows`, which has a line for each direction.
LIVE, FIRST, LOW, HIGH = range(4)
_BROKE = 1 << 61  # A cost above any budget. Twice this does not overflow.


@helper
def measure_slack(lines: Lines, stack: Stack, depth: int, queens: int) -> int:
    """Choose both windows for the remaining queens, and return the slack."""
    slack: int = stack.totals[natural(depth), SQUARES_TOTAL]
    for direction in range(2):
        slack -= _least_cost(lines, stack, depth, queens, direction)
    return slack


@helper
def _least_cost(lines: Lines, stack: Stack, depth: int, queens: int, direction: int) -> int:
    """This direction's part of what the slack lacks of the total of squares."""
    side, live, offset = natural(direction), stack.live, lines.offset
    number = total = squares = 0
    for first in range(lines.starts[side], lines.starts[natural(direction + 1)], VECTOR_BYTES):
        found = lanes_above(load(stack.counts, depth * stack.counts.shape[1] + first), 0)
        while found:
            live[side, natural(number)] = first + lowest_bit(found)
            found &= found - 1
            number += 1
    if number < queens:
        return _BROKE
    for index in range(queens):
        s = offset[live[side, index]]
        total, squares = total + s, squares + s * s
    wanted, first = stack.totals[natural(depth), side], 0
    while True:
        low, is_last = offset[live[side, natural(first)]], first + queens == number
        high = lines.n if is_last else offset[live[side, natural(first + queens)]]
        if is_last or total + high - low > wanted:
            break
        total, squares, first = total + high - low, squares + high * high - low * low, first + 1
    if total > wanted or (is_last and total < wanted):
        return _BROKE
    windows = stack.windows
    windows[side, LIVE], windows[side, FIRST] = number, first
    windows[side, LOW], windows[side, HIGH] = low, high
    cost: int = squares + (low + high) * (wanted - total)
    return cost


@helper
def weight(lines: Lines, stack: Stack, direction: int, line: int) -> int:
    s, side = lines.offset[line], natural(direction)
    w: int = (s - stack.windows[side, LOW]) * (s - stack.windows[side, HIGH])
    return w


@helper
def close_costly(lines: Lines, stack: Stack, depth: int, slack: int) -> bool:
    """Close the diagonals that no solution can afford. True if there were any."""
    closed = False
    for direction in range(2):
        # The weight grows away from the window, and is 0 at its first diagonal.
        for end in range(2):
            index = (stack.windows[direction, LIVE] - 1) * end
            while weight(lines, stack, direction, stack.live[direction, natural(index)]) > slack:
                close_line(lines, stack, depth, stack.live[direction, natural(index)])
                closed, index = True, index + 1 - 2 * end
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
        for index in range(first + 1, first + queens):
            diagonal = stack.live[direction, natural(index)]
            count = stack.counts[here, diagonal]
            if (count < fewest) & (-weight(lines, stack, direction, diagonal) > slack):
                line, fewest = diagonal, count
    return line
