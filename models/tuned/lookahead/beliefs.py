"""Belief propagation: an estimate of the fraction of the solutions that use each open square.

It only chooses among the lines that must hold a queen and orders their squares, so no answer
depends on the numbers.
"""

from math import sqrt
from typing import Annotated, NamedTuple

import numpy as np

from queenslab.models.tuned.compiled.compiling import Array, helper, lowest_bit, natural
from queenslab.models.tuned.lookahead.budget import LIVE, Budget, is_too_costly
from queenslab.models.tuned.lookahead.line_state import Lines, Stack

# The rows of `Beliefs.line_sums`: the weight of a line's having no queen, and a running sum.
_EMPTY, _SUM = range(2)
_CAVITY = np.float32(0.9)  # 1 is exact belief propagation, which oscillates on tight lines.
_TINY, _HUGE = np.float32(1e-7), np.float32(1e7)


class Beliefs(NamedTuple):
    messages: Annotated[Array, "f4[:, ::1]"]
    """What each square has heard from each of its four lines."""
    belief: Annotated[Array, "f4[::1]"]
    listed: Annotated[Array, "u4[::1]"]
    """The open squares."""
    line_sums: Annotated[Array, "f4[:, ::1]"]


def new_beliefs(squares: int, lines: int) -> Beliefs:
    return Beliefs(
        messages=np.ones((squares, 4), dtype=np.float32),
        belief=np.zeros(squares, dtype=np.float32),
        listed=np.zeros(squares, dtype=np.uint32),
        line_sums=np.zeros((2, lines), dtype=np.float32),
    )


@helper
def most_decided_line(
    lines: Lines,
    stack: Stack,
    budget: Budget,
    beliefs: Beliefs,
    depth: int,
    slack: int,
    rounds: int,
) -> int:
    """Update the beliefs, and return the line whose branches promise the least work.

    `prune_costly` must have run. Then a diagonal that is still too costly lies inside its window
    (see `budget.py`), and so must hold a queen.
    """
    sums, heard = beliefs.line_sums, beliefs.messages
    queens, width = stack.counts.shape
    number = 0
    for word in range(stack.open.shape[1]):
        squares = stack.open[depth, word]
        while squares:
            beliefs.listed[natural(number)] = 64 * word + lowest_bit(squares)
            squares &= squares - 1
            number += 1
    for line in range(width):
        sums[_EMPTY, line] = _TINY if line < lines.starts[0] else 1
    for direction in range(2):
        for index in range(budget.windows[direction, LIVE]):
            if is_too_costly(budget, direction, index, slack):
                sums[_EMPTY, budget.live[direction, index]] = _TINY
    for step in range(4 * rounds):
        _pass_messages(lines.of_square, beliefs, number, step % 4)
    for line in range(width):
        sums[_SUM, line] = 0
    for index in range(number):
        square = beliefs.listed[index]
        odds = heard[square, 0] * heard[square, 1] * heard[square, 2] * heard[square, 3]
        beliefs.belief[square] = odds / (np.float32(1) + _CAVITY * odds)
        # A branch's work grows slowly with its belief: the fourth root did best in trials.
        work = sqrt(sqrt(beliefs.belief[square]))
        for direction in range(4):
            sums[_SUM, lines.of_square[square, direction]] += work
    best = -1
    for line in range(width):
        needs_queen = sums[_EMPTY, line] < 1
        # The messages pass the groups by, and a region may have too many squares for `choices`.
        is_usable = sums[_SUM, line] > 0 and stack.counts[depth, line] <= queens
        if needs_queen and is_usable and (best < 0 or sums[_SUM, line] < sums[_SUM, best]):
            best = line
    return best


@helper
def _pass_messages(of_square: Array, beliefs: Beliefs, number: int, direction: int) -> None:
    """Update one direction's messages: the more a line's other squares claim it, the weaker."""
    sums, heard, claim = beliefs.line_sums, beliefs.messages, beliefs.belief
    own = natural(direction)
    a, b, c = natural(direction ^ 1), natural(direction ^ 2), natural(direction ^ 3)  # The others.
    for line in range(sums.shape[1]):
        sums[_SUM, line] = sums[_EMPTY, line]
    for index in range(number):
        square = beliefs.listed[index]
        claim[square] = heard[square, a] * heard[square, b] * heard[square, c]
        sums[_SUM, of_square[square, own]] += claim[square]
    for index in range(number):
        square = beliefs.listed[index]
        others = sums[_SUM, of_square[square, own]] - _CAVITY * claim[square]
        heard[square, own] = min(max(np.float32(1) / others, _TINY), _HUGE)
