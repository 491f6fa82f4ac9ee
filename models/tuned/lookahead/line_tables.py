"""Lays a puzzle out as the arrays that the `lookahead` kernels work on."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from queenslab.core.puzzle import Square
from queenslab.core.rules import Line
from queenslab.models.reduced import Reduced
from queenslab.models.tuned.compiled.compiling import Array
from queenslab.models.tuned.lookahead.line_state import Lines, OtherRules
from queenslab.models.tuned.lookahead.numbering import Numbering, ranks

_LONG_KINDS = "row", "column", "sum", "difference", "region", "exactly_one", "at_most_one"
"""Lines of any other kind have only a few squares, which become each other's neighbours."""


class Tables(NamedTuple):
    puzzle: Reduced
    lines: Lines
    others: OtherRules
    rows: Array
    """Each open square's row. Squares are numbered row by row."""
    columns: Array

    @property
    def queens(self) -> int:
        """How many are left to place."""
        return len(self.puzzle.rows)

    @property
    def totals(self) -> tuple[int, int, int]:
        """What their diagonals' offsets add up to, in each direction and squared (`budget.py`)."""
        # Twice the distances from the centre, which are whole numbers on any board.
        x = [2 * row - (self.puzzle.n - 1) for row in self.puzzle.rows]
        y = [2 * column - (self.puzzle.n - 1) for column in self.puzzle.columns]
        return (sum(y) + sum(x)) // 2, (sum(y) - sum(x)) // 2, sum(each**2 for each in x + y) // 2


def has_classic_diagonals(puzzle: Reduced) -> bool:
    """The budget, the sets and the bound all reason about those."""
    return puzzle.puzzle.rules_needed[0] in ("classic", "superqueens")


def lay_out(puzzle: Reduced, is_open: Array = slice(None)) -> Tables:
    """`is_open`, a Boolean for each of the puzzle's open squares, leaves some out."""
    n = puzzle.n
    rows = np.repeat(puzzle.rows, [len(each) for each in puzzle.candidates.values()])
    columns = np.fromiter(chain.from_iterable(puzzle.candidates.values()), np.int64, len(rows))
    rows, columns = rows[is_open], columns[is_open]
    listed = {} if puzzle.is_classic else _listed_lines(puzzle, rows, columns)

    numbering = Numbering(n, len(puzzle.rows), len(rows))
    numbering.add_needed_direction(np.searchsorted(puzzle.rows, rows))
    numbering.add_needed_direction(np.searchsorted(puzzle.columns, columns))
    if puzzle.puzzle.regions:
        labels = np.array([list(row) for row in puzzle.puzzle.regions])
        numbering.add_regions(ranks(labels[rows, columns]))
    elif puzzle.puzzle.rules == "toroidal":  # It has as many diagonals each way as queens.
        numbering.add_needed_direction(ranks((rows + columns) % n))
        numbering.add_needed_direction(ranks((rows - columns) % n))
    needed = puzzle.rules.others_needing_a_queen()
    numbering.add_groups(listed.get(line, []) for line in needed if line[0] == "exactly_one")
    numbering.end_needed_lines()
    if has_classic_diagonals(puzzle):
        numbering.add_diagonals(rows + columns - (n - 1))
        numbering.add_diagonals(columns - rows)
    numbering.add_groups(each for (kind, _), each in listed.items() if kind == "at_most_one")

    short_lines = [each for (kind, _), each in listed.items() if kind not in _LONG_KINDS]
    groups = np.array(list(numbering.groups), dtype=np.int64)
    others = OtherRules(groups, _neighbours(short_lines, len(rows)))
    return Tables(puzzle, numbering.lines(), others, rows, columns)


def _listed_lines(puzzle: Reduced, rows: Array, columns: Array) -> dict[Line, list[int]]:
    """Each of the rules' lines, with the numbers of its squares."""
    squares: list[Square] = list(zip(rows.tolist(), columns.tolist(), strict=True))
    number = {square: index for index, square in enumerate(squares)}
    lines = puzzle.rules.lines(squares)
    return {line: [number[square] for square in on_it] for line, on_it in lines.items()}


def _neighbours(lines: list[list[int]], squares: int) -> Array:
    """For each square, all that share one of these lines with it. Its own number is the padding."""
    if not lines:
        return np.zeros((squares, 0), dtype=np.uint32)
    near: list[set[int]] = [set() for _ in range(squares)]
    for line in lines:
        for square in line:
            near[square].update(line)
    width = max(map(len, near))
    padded = [[*each, *[square] * (width - len(each))] for square, each in enumerate(near)]
    return np.array(padded, dtype=np.uint32)
