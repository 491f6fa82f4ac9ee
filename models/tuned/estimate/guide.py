"""Guesses a partial board's number of completions, as a product over the lines that it leaves free.

A free line's factor is its *potential*: what belief propagation, run once on the whole puzzle,
thinks that the later rows could make of it. The guess only steers the sampling, so it cannot bias
it. The idea is from Lindsten, Helske and Vihola, "Graphical model inference: Sequential Monte Carlo
meets deterministic approximations" (2018).
"""

from math import ceil
from typing import Annotated, NamedTuple

import numpy as np

from queenslab.core.puzzle import Square
from queenslab.models.reduced import Reduced
from queenslab.models.tuned.compiled.compiling import Array, Table, Words

Reals = Annotated[Array, "f8[::1]"]
FREE, TAKEN = range(2)
"""The values of a line's bit."""
_ROUNDS = 8  # More make it too sure of itself on sparse puzzles, and gain nothing on others.
_FIRST_ODDS = 0.1
_MIN_ODDS, _MAX_ODDS = 1e-3, 1e3  # No square is ruled out or in by belief alone.


class Step(NamedTuple):
    """Fills one row. A partial board is a bit for each line, which is set if it has a queen."""

    marks: Table
    """For each open square of the row, its lines."""
    gain: Reals
    """What a queen on each multiplies the guess by, besides `fading`."""
    crossing: Words
    """Which bytes of a partial board have a line through this row."""
    fading: Annotated[Array, "f8[:, ::1]"]
    """For each bit of those, the share of a free line's potential that is left after this row."""
    closes: Annotated[Array, "i8[:, :, :, ::1]"]
    """For each bit of those, when FREE and when TAKEN, a mask of the squares that it closes."""


def steps_of(puzzle: Reduced) -> tuple[list[Step], float]:
    """The steps, and the logarithm of the first guess.

    Each line that needs a queen must have a square.
    """
    rows = _rows_in_order(puzzle)
    squares = [square for row in rows for square in row]
    number_of = {square: number for number, square in enumerate(squares)}
    needed, others = puzzle.lines()
    lines = needed + [each for each in others if len(each) > 1]
    # The factor graph has an edge from each square to each line through it.
    edges = sorted((number_of[square], at) for at, line in enumerate(lines) for square in line)
    square_of, line_of = np.array(edges).T
    # Past the last row, a free line is worth 1 if it may stay free, and 0 if it needs a queen.
    potential = np.ones(len(lines))
    potential[: len(needed)] = 0
    odds = _beliefs(square_of, line_of, may_stay_free=potential)
    steps = []
    for row in reversed(rows):
        first = number_of[row[0]]
        in_row = slice(*np.searchsorted(square_of, (first, first + len(row))))
        crossed = line_of[in_row]
        after = potential[crossed]
        np.add.at(potential, crossed, odds[in_row])
        steps.append(_step(len(row), square_of[in_row] - first, crossed, potential, after))
    return steps[::-1], float(np.log(potential).sum())


def _step(squares: int, place: Array, crossed: Array, potential: Array, after: Array) -> Step:
    """For each of the row's edges: its square's `place` in the row, the line that is `crossed`,
    and that line's potential `after` the row. `potential` is that of every line before the row.
    """
    is_last_chance = after == 0
    after = np.where(is_last_chance, 1, after)
    crossing, byte = np.unique(crossed // 8, return_inverse=True)
    bit = crossed % 8

    marks = np.zeros((squares, ceil(len(potential) / 64)), np.int64)
    np.bitwise_or.at(marks, (place, crossed // 64), 1 << (crossed % 64))
    gain = np.exp(-np.bincount(place, np.log(after)))
    fading = np.ones((len(crossing), 8))
    fading[byte, bit] = after / potential[crossed]

    closes = np.zeros((len(crossing), 8, 2, ceil(squares / 64)), np.int64)
    np.bitwise_or.at(closes[:, :, TAKEN], (byte, bit, place // 64), 1 << (place % 64))
    # A free line that must get its queen in this row closes all the squares that are not on it.
    forced = byte[is_last_chance], bit[is_last_chance]
    closes[*forced, FREE] = ~closes[*forced, TAKEN]
    return Step(marks, gain, crossing, fading, closes)


def _rows_in_order(puzzle: Reduced) -> list[list[Square]]:
    """Each row's open squares: the tightest rows first, and then from the middle outwards."""
    candidates = puzzle.candidates
    rows = sorted(candidates, key=lambda row: (len(candidates[row]), abs(2 * row + 1 - puzzle.n)))
    return [[(row, column) for column in candidates[row]] for row in rows]


def _beliefs(square_of: Array, line_of: Array, may_stay_free: Array) -> Array:
    """For each edge, the odds of a queen on its square if its line did not count."""
    odds = np.full(len(line_of), _FIRST_ODDS)
    for _ in range(_ROUNDS):
        line_totals = may_stay_free + np.bincount(line_of, odds)
        rivals = np.maximum(line_totals[line_of] - odds, _MIN_ODDS)
        rivals_on_all_lines = np.exp(np.bincount(square_of, np.log(rivals)))
        fresh = np.clip(rivals / rivals_on_all_lines[square_of], _MIN_ODDS, _MAX_ODDS)
        odds = np.sqrt(odds * fresh)  # Damping, by the geometric mean.
    return odds
