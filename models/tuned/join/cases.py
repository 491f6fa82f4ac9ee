"""Cuts a board into an upper and a lower half.

A case is one such pair of halves, and the count is a weighted sum over the cases. Only an empty
board of odd size has several. Saved checkpoints rely on the cases and their order.
"""

from fractions import Fraction
from functools import reduce
from itertools import combinations, product
from math import prod
from operator import or_
from typing import NamedTuple

import numpy as np

from queenslab.models.reduced import Reduced
from queenslab.models.tuned.join.halves import Half

Rows = list[tuple[int, int]]
"""Each row's number, and the mask of its open squares."""


class Case(NamedTuple):
    upper: Half
    lower: Half
    columns: list[int]
    """The columns to divide between the halves."""
    is_symmetric: bool = False
    upper_column: int = 0
    """A mask: a column that the upper half is sure to have."""
    weight: int = 1

    @property
    def to_upper(self) -> int:
        """How many of `columns` the upper half gets."""
        return len(self.upper.open_squares) - self.upper_column.bit_count()


def empty_board_cases(n: int) -> list[Case]:
    """An even board is one case. An odd one is split by where its middle row's queen stands."""
    middle = n // 2
    if n % 2 == 0:
        rows = [(row, (1 << n) - 1) for row in range(n)]
        return [Case(*_halves(rows, middle), [*range(n)], is_symmetric=True)]
    return [_middle_row_case(n, off) for off in (0, *range(2, middle + 1))]


def _middle_row_case(n: int, off: int) -> Case:
    """The case in which the middle row's queen stands `off` squares left of the centre.

    Unless `off` is 0, the middle column's queen must stand above the centre and nearer to it. The
    two are never equally far from it, since they would attack each other. So exactly one of a
    solution's eight rotations and reflections has this form, and the case has weight 8.
    """
    middle = n // 2
    queen = 1 << (middle - off)
    rows = []
    for row in (*range(middle), *range(middle + 1, n)):
        far = abs(row - middle)
        closed = queen | (queen << far) | (queen >> far)
        if not middle - off < row < middle:
            closed |= 1 << middle
        rows.append((row, ((1 << n) - 1) & ~closed))
    columns = [column for column in range(n) if column not in (middle, middle - off)]
    if off == 0:
        return Case(*_halves(rows, middle), columns, is_symmetric=True)
    return Case(*_halves(rows, middle), columns, upper_column=1 << middle, weight=8)


def puzzle_case(puzzle: Reduced) -> Case:
    """Cut between two rows or two columns, where the estimate of partial boards is lowest."""
    squares = list(puzzle.squares())
    rows = [(row, sum(1 << c for r, c in squares if r == row)) for row in puzzle.rows]
    columns = [
        (column, sum(1 << r for r, c in squares if c == column)) for column in puzzle.columns
    ]
    cuts = range(max(1, (len(rows) - 3) // 2), min(len(rows), (len(rows) + 6) // 2))

    def partial_boards(choice: tuple[Rows, int]) -> Fraction:
        lines, cut = choice
        return _ways(lines[:cut]) + _ways(lines[cut:])

    lines, cut = min(product([rows, columns], cuts), key=partial_boards)
    across = columns if lines is rows else rows
    return Case(*_halves(lines, cut), [number for number, _ in across])


def _ways(rows: Rows) -> Fraction:
    """An estimate of the ways to fill these rows, as if each pair clashed independently."""
    ways = Fraction(prod(mask.bit_count() for _, mask in rows))
    for (a, one), (b, other) in combinations(rows, 2):
        attacked = one, one << (b - a), one >> (b - a)
        clashes = sum((other & each).bit_count() for each in attacked)
        ways *= 1 - Fraction(clashes, one.bit_count() * other.bit_count())
    return ways


def _halves(rows: Rows, cut: int) -> tuple[Half, Half]:
    upper, lower = rows[:cut], rows[: cut - 1 : -1]
    return _half(upper, lower), _half(lower, upper)


def _half(own: Rows, other: Rows) -> Half:
    numbers, masks = np.array(own).T
    gaps = abs(np.diff(numbers, append=other[-1][0]))
    return Half(masks.copy(), gaps, _crossing(own, other), _crossing(other, own))


def _crossing(own: Rows, other: Rows) -> int:
    """The diagonals that run leftward from an open square of one half to one of the other."""
    inner = other[-1][0]
    leaving = reduce(or_, (mask >> abs(row - inner) for row, mask in own))
    return leaving & reduce(or_, (mask << abs(row - inner) for row, mask in other))
