"""Counts the solutions that a rotation leaves unchanged, for Burnside's lemma."""

from typing import Annotated

import numpy as np

from queenslab.core.puzzle import Square
from queenslab.core.symmetry import Symmetry
from queenslab.models.reduced import Reduced
from queenslab.models.tuned.compiled.attacks import attack_table
from queenslab.models.tuned.compiled.compiling import Array, Table, Words, kernel, lowest_bit


def count_fixed_by(turn: Symmetry, puzzle: Reduced) -> int:
    """The rotation `turn` must map the puzzle to itself.

    n must be at most 64, and only the rows and columns may need a queen.
    """
    n, attacks = puzzle.n, attack_table(puzzle).view(np.uint64)
    # Every orbit has a queen in the upper half, so these rows decide the board.
    rows = [row for row in reversed(puzzle.rows) if 2 * row < n]
    left = np.zeros((len(rows) + 1, len(rows)), dtype=np.uint64)
    attacked = np.zeros((len(rows), n, len(rows)), dtype=np.uint64)
    filled = np.zeros((len(rows), n), dtype=np.int64)
    for index, row in enumerate(rows):
        for column in puzzle.candidates[row]:
            orbit = _orbit((row, column), turn, n)
            by_orbit = np.bitwise_or.reduce([attacks[queen] for queen in orbit])
            if not any(int(by_orbit[r]) >> c & 1 for r, c in orbit):
                left[0, index] |= np.uint64(1 << column)
                attacked[index, column] = by_orbit[rows]
                filled[index, column] = sum(1 << rows.index(r) for r, _ in orbit if r in rows)
    empty_rows = np.zeros(len(left), dtype=np.int64)
    return count_covers(left.view(np.int64), empty_rows, attacked.view(np.int64), filled)


def _orbit(square: Square, turn: Symmetry, n: int) -> list[Square]:
    orbit = [square]
    while (square := turn.square(square, n)) != orbit[0]:
        orbit.append(square)
    return orbit


@kernel
def count_covers(
    left: Table, empty_rows: Words, attacked: Annotated[Array, "i8[:, :, ::1]"], filled: Table
) -> int:
    """The ways to fill every row with orbits, the sets of queens that the turn permutes.

    The orbit through square (r, c) attacks `attacked[r, c, row]` of each row, and fills the rows
    in the mask `filled[r, c]`. `left[0]` holds each row's open squares; the rest of `left`, and
    `empty_rows`, are the stack.
    """
    rows = len(filled)
    empty_rows[0] = (1 << rows) - 1
    depth = solutions = 0
    while depth >= 0:
        row = lowest_bit(empty_rows[depth])
        untried = left[depth, row]
        if untried == 0:
            depth -= 1
            continue
        left[depth, row] = untried & (untried - 1)
        column = lowest_bit(untried)
        empty_rows[depth + 1] = empty_rows[depth] & ~filled[row, column]
        if empty_rows[depth + 1] == 0:
            solutions += 1
            continue
        for other in range(row + 1, rows):
            left[depth + 1, other] = left[depth, other] & ~attacked[row, column, other]
        depth += 1
    return solutions
