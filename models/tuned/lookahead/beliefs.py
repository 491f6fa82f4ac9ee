"""Belief propagation: an estimate of the fraction of the solutions that use each open square.

It only chooses among the lines that must hold a queen and orders their squares, so no answer
depends on the numbers.
"""

from math import sqrt

import numpy as np

from queenslab.models.tuned.compiled.compiling import helper, lowest_bit, natural
from queenslab.models.tuned.lookahead.budget import LIVE, is_too_costly
from queenslab.models.tuned.lookahead.line_state import Lines, Stack

# `Stack.line_sums` holds, for each line, the weight of its having no queen, and a running sum.
_EMPTY, _SUM = range(2)
_CAVITY = np.float32(0.9)  # 1 is exact belief propagation, which oscillates on tight lines.
_TINY, _HUGE = np.float32(1e-7), np.float32(1e7)


@helper
def most_decided_line(lines: Lines, stack: Stack, depth: int, slack: int, rounds: int) -> int:
    """Update the beliefs, and return the line whose branches promise the least work.

    `prune_costly` must have run. Then a diagonal that is still too costly lies inside its window
    (see `budget.py`), and so must hold a queen.
    """
    sums, width = stack.line_sums, stack.counts.shape[1]
    number = 0
    for word in range(stack.open.shape[1]):
        squares = stack.open[depth, word]
        while squares:
            stack.listed[natural(number)] = 64 * word + lowest_bit(squares)
            squares, number = squares & squares - 1, number + 1
    for line in range(width):
        sums[_EMPTY, line] = _TINY if line < lines.starts[0] else 1
    for direction in range(2):
        for index in range(stack.windows[direction, LIVE]):
            if is_too_costly(stack, direction, index, slack):
                sums[_EMPTY, stack.live[direction, index]] = _TINY
    for step in range(4 * rounds):
        _pass_messages(lines, stack, number, step % 4)
    for line in range(width):
        sums[_SUM, line] = 0
    for index in range(number):
        square, heard = stack.listed[index], stack.messages
        odds = heard[square, 0] * heard[square, 1] * heard[square, 2] * heard[square, 3]
        stack.belief[square] = odds / (np.float32(1) + _CAVITY * odds)
        # A branch's work grows slowly with its belief: the fourth root did best in trials.
        work = sqrt(sqrt(stack.belief[square]))
        for direction in range(4):
            sums[_SUM, lines.of_square[square, direction]] += work
    best = -1
    for line in range(width):
        needs_queen = sums[_EMPTY, line] < 1
        # The messages pass the groups by, and a region may have more squares than `choices` holds.
        is_usable = sums[_SUM, line] > 0 and stack.counts[depth, line] <= len(stack.choices)
        if needs_queen and is_usable and (best < 0 or sums[_SUM, line] < sums[_SUM, best]):
            best = line
    return best


@helper
def _pass_messages(lines: Lines, stack: Stack, number: int, direction: int) -> None:
    """Update one direction's messages: the more a line's other squares claim it, the weaker."""
    sums, heard, claim = stack.line_sums, stack.messages, stack.belief
    own = natural(direction)
    a, b, c = natural(direction ^ 1), natural(direction ^ 2), natural(direction ^ 3)
    for line in range(sums.shape[1]):
        sums[_SUM, line] = sums[_EMPTY, line]
    for index in range(number):
        square = stack.listed[index]
        claim[square] = heard[square, a] * heard[square, b] * heard[square, c]
        sums[_SUM, lines.of_square[square, own]] += claim[square]
    for index in range(number):
        square = stack.listed[index]
        others = sums[_SUM, lines.of_square[square, own]] - _CAVITY * claim[square]
        heard[square, own] = min(max(np.float32(1) / others, _TINY), _HUGE)
