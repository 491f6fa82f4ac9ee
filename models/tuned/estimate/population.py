"""Carries a population of weighted partial boards through one more row.

Every extension of every board is weighed. A heavy one is kept as it is. A light one is kept with
probability weight / least, and then weighs `least`, so that its expected weight is unchanged.
"""

from typing import Annotated, NamedTuple

import numpy as np

from queenslab.models.tuned.compiled.compiling import (
    Array,
    Table,
    bit_count,
    helper,
    kernel,
    lowest_bit,
    natural,
)
from queenslab.models.tuned.estimate.guide import FREE, TAKEN, Reals, Step


class Boards(NamedTuple):
    lines: Table
    """Each board's bit for each line."""
    as_bytes: Annotated[Array, "u1[:, ::1]"]
    """The same memory."""
    weight: Reals
    open: Table
    """The squares of the next row."""


class Scratch(NamedTuple):
    fading: Reals
    """The step's tables, for each value of each byte."""
    closes: Table
    total: Reals
    """One number: the weight of all the extensions."""


def new_boards(steps: list[Step], size: int) -> Boards:
    capacity = size + 2  # `extend` may keep one more than the size, and rounding may add another.
    lines = np.zeros((capacity, steps[0].marks.shape[1]), np.int64)
    open_squares = np.empty((capacity, _most_words(steps)), np.int64)
    return Boards(lines, lines.view(np.uint8), np.ones(capacity), open_squares)


def new_scratch(steps: list[Step]) -> Scratch:
    entries = 256 * max(len(step.crossing) for step in steps)
    return Scratch(
        fading=np.empty(entries),
        closes=np.empty((_most_words(steps), entries), np.int64),
        total=np.empty(1),
    )


def _most_words(steps: list[Step]) -> int:
    """How many words hold a bit for each open square of any one row."""
    return int(max(step.closes.shape[-1] for step in steps))


@helper
def _tabulate(step: Step, scratch: Scratch) -> None:
    """Turn the step's tables for bits into tables for bytes. Each bit doubles what is filled in."""
    for byte in range(len(step.crossing)):
        fading = scratch.fading[256 * byte :]
        fading[0] = 1
        for bit in range(8):
            for value in range(1 << bit):
                fading[natural(value + (1 << bit))] = fading[natural(value)]
                fading[natural(value)] *= step.fading[byte, bit]
        for word in range(step.closes.shape[-1]):
            closes = scratch.closes[word, 256 * byte :]
            closes[0] = 0
            for bit in range(8):
                if_free = step.closes[byte, bit, FREE, word]
                if_taken = step.closes[byte, bit, TAKEN, word]
                for value in range(1 << bit):
                    closes[natural(value + (1 << bit))] = closes[natural(value)] | if_taken
                    closes[natural(value)] |= if_free


@kernel
def weigh(step: Step, boards: Boards, size: int, scratch: Scratch) -> int:
    """Find the open squares and the total weight. Returns the number of extensions."""
    _tabulate(step, scratch)
    total = 0.0
    number = 0
    for board in range(size):
        own = boards.as_bytes[board]
        gains = 0.0
        for word in range(step.closes.shape[-1]):
            squares = len(step.gain) - 64 * word
            left = -1 if squares >= 64 else (1 << squares) - 1  # A bit for each square.
            fading = 1.0
            for at in range(len(step.crossing)):
                entry = natural(256 * at + own[natural(step.crossing[at])])
                left &= ~scratch.closes[word, entry]
                fading *= scratch.fading[entry]
            boards.open[board, word] = left
            number += bit_count(left)
            while left:
                gains += step.gain[natural(64 * word + lowest_bit(left))]
                left &= left - 1
        boards.weight[board] *= fading
        total += boards.weight[board] * gains
    scratch.total[0] = total
    return number


@kernel
def extend(
    step: Step, boards: Boards, size: int, total: float, least: float, chance: float, kept: Boards
) -> int:
    """Keep a systematic sample, with weights as shares of `total`. Returns how many it has.

    That is at most 1 + 1 / least, or all if `least` is 0. `chance` is uniform from 0 to 1.
    """
    number = 0
    credit = chance * least
    for board in range(size):
        weight = boards.weight[board] / total
        for word in range(step.closes.shape[-1]):
            left = boards.open[board, word]
            while left:
                square = natural(64 * word + lowest_bit(left))
                left &= left - 1
                share = weight * step.gain[square]
                credit += min(share, least)
                if credit >= least:
                    for each in range(step.marks.shape[1]):
                        lines = boards.lines[board, each] | step.marks[square, each]
                        kept.lines[natural(number), each] = lines
                    kept.weight[natural(number)] = max(share, least)
                    number += 1
                    credit -= least
    return number
