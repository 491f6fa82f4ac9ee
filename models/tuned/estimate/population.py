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
from queenslab.models.tuned.estimate.guide import Reals, Step


class Boards(NamedTuple):
    lines: Table
    as_bytes: Annotated[Array, "u1[:, ::1]"]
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
    lines = np.zeros((size + 2, steps[0].marks.shape[1]), np.int64)
    open_squares = np.empty((size + 2, max(step.closes.shape[-1] for step in steps)), np.int64)
    return Boards(lines, lines.view(np.uint8), np.ones(size + 2), open_squares)


def new_scratch(steps: list[Step]) -> Scratch:
    crossing, _, _, words = np.max([step.closes.shape for step in steps], axis=0)
    return Scratch(
        np.empty(256 * crossing), np.empty((words, 256 * crossing), np.int64), np.empty(1)
    )


@helper
def _tabulate(step: Step, scratch: Scratch) -> None:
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
                if_clear, if_set = step.closes[byte, bit, 0, word], step.closes[byte, bit, 1, word]
                for value in range(1 << bit):
                    closes[natural(value + (1 << bit))] = closes[natural(value)] | if_set
                    closes[natural(value)] |= if_clear


@kernel
def weigh(step: Step, boards: Boards, size: int, scratch: Scratch) -> int:
    """Find the open squares and the total weight. Returns the number of extensions."""
    _tabulate(step, scratch)
    total, number = 0.0, 0
    for board in range(size):
        own, gains = boards.as_bytes[board], 0.0
        for word in range(step.closes.shape[-1]):
            squares = len(step.gain) - 64 * word
            left, fading = -1 if squares >= 64 else (1 << squares) - 1, 1.0
            for at in range(len(step.crossing)):
                entry = natural(256 * at + own[natural(step.crossing[at])])
                left, fading = left & ~scratch.closes[word, entry], fading * scratch.fading[entry]
            boards.open[board, word], number = left, number + bit_count(left)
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
    number, credit = 0, chance * least
    for board in range(size):
        weight = boards.weight[board] / total
        for word in range(step.closes.shape[-1]):
            left = boards.open[board, word]
            while left:
                square, left = natural(64 * word + lowest_bit(left)), left & left - 1
                share = weight * step.gain[square]
                credit += min(share, least)
                if credit >= least:
                    for each in range(step.marks.shape[1]):
                        lines = boards.lines[board, each] | step.marks[square, each]
                        kept.lines[natural(number), each] = lines
                    kept.weight[natural(number)] = max(share, least)
                    number, credit = number + 1, credit - least
    return number
