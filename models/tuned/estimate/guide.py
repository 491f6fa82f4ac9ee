"""Guesses a partial board's number of completions, as a product over the lines that it leaves free.

A free line's factor is its *room*: what belief propagation, run once on the whole puzzle, thinks
that the later rows could make of it. The guess only steers the sampling, so it cannot bias it. The
idea is from Lindsten, Helske and Vihola, "Graphical model inference: Sequential Monte Carlo meets
deterministic approximations" (2018).
"""

from typing import Annotated, NamedTuple

import numpy as np

from queenslab.core.puzzle import Square
from queenslab.models.reduced import Reduced
from queenslab.models.tuned.compiled.compiling import Array, Table, Words

Reals = Annotated[Array, "f8[::1]"]
_ROUNDS = 8  # More make it too sure of itself on sparse puzzles, and gain nothing on others.
_FAINT, _STRONG = 1e-3, 1e3  # No square is ruled out or in by belief alone.


class Step(NamedTuple):
    """Fills one row. A partial board is a bit for each line, which is set if it has a queen."""

    marks: Table
    """For each open square of the row, its lines."""
    gain: Reals
    """What a queen on each multiplies the guess by, besides `fading`."""
    crossing: Words
    """Which bytes of a partial board have a line through this row."""
    fading: Annotated[Array, "f8[:, ::1]"]
    """For each bit of those, the share of a free line's room that is left after this row."""
    closes: Annotated[Array, "i8[:, :, :, ::1]"]
    """For each bit of those, when clear and when set, a mask of the squares that it closes."""


def steps_of(puzzle: Reduced) -> tuple[list[Step], float]:
    """With the logarithm of the first guess. Each line that needs a queen must have a square."""
    rows = _rows_in_order(puzzle)
    number = {square: at for at, square in enumerate(x for row in rows for x in row)}
    needed, others = puzzle.lines()
    lines = needed + [each for each in others if len(each) > 1]
    square, line = np.array(sorted((number[x], at) for at, on in enumerate(lines) for x in on)).T
    room = (np.arange(len(lines)) >= len(needed)).astype(float)  # 1 if it may stay free.
    odds, steps = _beliefs(square, line, room), []
    for row in reversed(rows):
        first = number[row[0]]
        here = slice(*np.searchsorted(square, (first, first + len(row))))
        place, crossed = square[here] - first, line[here]
        is_last_chance = room[crossed] == 0
        after = np.where(is_last_chance, 1, room[crossed])
        np.add.at(room, crossed, odds[here])
        crossing, byte = np.unique(crossed >> 3, return_inverse=True)
        step = Step(
            np.zeros((len(row), -(-len(lines) // 64)), np.int64),
            np.exp(-np.bincount(place, np.log(after))),
            crossing,
            np.ones((len(crossing), 8)),
            np.zeros((len(crossing), 8, 2, -(-len(row) // 64)), np.int64),
        )
        np.bitwise_or.at(step.marks, (place, crossed >> 6), 1 << (crossed & 63))
        step.fading[byte, crossed & 7] = after / room[crossed]
        np.bitwise_or.at(step.closes[:, :, 1], (byte, crossed & 7, place >> 6), 1 << (place & 63))
        forced = byte[is_last_chance], crossed[is_last_chance] & 7
        step.closes[*forced, 0] = ~step.closes[*forced, 1]
        steps.append(step)
    return steps[::-1], float(np.log(room).sum())


def _rows_in_order(puzzle: Reduced) -> list[list[Square]]:
    """Each row's open squares: the tightest rows first, and then from the middle outwards."""
    rows = [[(row, column) for column in each] for row, each in puzzle.candidates.items()]
    return sorted(rows, key=lambda row: (len(row), abs(2 * row[0][0] + 1 - puzzle.n)))


def _beliefs(square: Array, line: Array, slack: Array) -> Array:
    """For each square on each line, the odds of a queen there if that line did not count."""
    odds = np.full(len(line), 0.1)
    for _ in range(_ROUNDS):
        rivals = np.maximum((slack + np.bincount(line, odds))[line] - odds, _FAINT)
        fresh = rivals / np.exp(np.bincount(square, np.log(rivals)))[square]
        odds = np.sqrt(odds * np.clip(fresh, _FAINT, _STRONG))
    return odds
