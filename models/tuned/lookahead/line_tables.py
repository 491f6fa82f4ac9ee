"""Lays a puzzle out as the arrays that the `lookahead` kernels work on."""

from collections.abc import Iterable, Sequence
from itertools import chain, compress
from typing import NamedTuple

import numpy as np

from queenslab.core.puzzle import Square
from queenslab.core.rules import Line
from queenslab.errors import UnsupportedError
from queenslab.models.reduced import Reduced
from queenslab.models.tuned.compiled.compiling import Array
from queenslab.models.tuned.compiled.lanes import VECTOR_BYTES
from queenslab.models.tuned.lookahead.bound import Position
from queenslab.models.tuned.lookahead.line_state import FILLED, Lines, Stack

_MAX_TABLE_MB = 128
_FIRST_GUESS_OF_NODES = 3000.0  # High enough that the first descent follows the beliefs.
_LONG_KINDS = "row", "column", "sum", "difference", "region", "exactly_one", "at_most_one"
"""Lines of any other kind have only a few squares, which become each other's neighbours."""


class Tables(NamedTuple):
    puzzle: Reduced
    lines: Lines
    rows: Array
    """Each open square's row. Squares are numbered row by row."""
    columns: Array
    queens: int
    """How many are left to place."""
    totals: tuple[int, int, int] = (0, 0, 0)
    """What their diagonals' offsets must add up to. See `budget.py`."""


class Numbering:
    """Gives the lines their numbers, in the order that `line_state.py` describes."""

    def __init__(self, n: int, queens: int, squares: int) -> None:
        self._n, self._queens, self._squares = n, queens, squares
        self._offsets: list[int] = []
        self._directions: list[Array] = []
        self._groups: dict[int, Array] = {}
        self._starts: list[int] = []
        self._needed = 0

    def add_needed_direction(self, places: Array) -> None:
        """As many lines as queens, which each need one. `places` says which each square is on."""
        self._directions.append(len(self._offsets) + places)
        self._offsets += [0] * self._queens

    def add_regions(self, places: Array) -> None:
        """A direction whose lines may be too long to count as their squares close."""
        first = len(self._offsets)
        self.add_needed_direction(places)
        for line in range(first, first + self._queens):
            self._groups[line] = np.flatnonzero(self._directions[-1] == line)

    def add_groups(self, groups: Iterable[Sequence[int]]) -> None:
        for squares in groups:
            self._groups[len(self._offsets)] = np.array(squares, dtype=np.int64)
            self._offsets.append(0)

    def end_needed_lines(self) -> None:
        self._needed = len(self._offsets)
        self._end_part()

    def add_diagonals(self, offsets: Array) -> None:
        """One direction, from each square's offset."""
        distinct, places = np.unique(offsets, return_inverse=True)
        self._directions.append(len(self._offsets) + places)
        self._offsets += distinct.tolist()
        self._end_part()

    def _end_part(self) -> None:
        self._offsets += [0] * (-len(self._offsets) % VECTOR_BYTES)
        self._starts.append(len(self._offsets))

    def lines(self, neighbours: Array | None = None) -> Lines:
        directions, has_diagonals = self._directions, len(self._starts) > 1
        if len(directions) < 4:  # The kernel wants four. This line closes nothing.
            directions = [*directions, np.full(self._squares, len(self._offsets))]
            self._offsets.append(0)
        self._end_part()
        if neighbours is None:
            neighbours = np.zeros((self._squares, 0), dtype=np.uint32)
        return Lines(
            of_square=np.stack(directions, axis=1).astype(np.uint32),
            squares=self._sets_of_squares(),
            offset=np.array(self._offsets, dtype=np.int64),
            starts=np.array(self._starts, dtype=np.int64),
            needed=self._needed,
            groups=np.array(list(self._groups), dtype=np.int64),
            neighbours=neighbours,
            n=self._n,
            budget=has_diagonals,
        )

    def _sets_of_squares(self) -> Array:
        lines, words = len(self._offsets), self._squares // 64 + 1
        if lines * words * 8 > _MAX_TABLE_MB * 2**20:
            raise UnsupportedError(
                f"lookahead takes up to {_MAX_TABLE_MB} MB of tables, and {self._squares:,} open"
                f" squares on {lines:,} lines need more"
            )
        sets = np.zeros((lines, words), dtype=np.int64)
        word, bit = np.divmod(np.arange(self._squares), 64)
        for line in self._directions:
            np.bitwise_or.at(sets, (line, word), 1 << bit)
        for group, squares in self._groups.items():
            np.bitwise_or.at(sets[group], word[squares], 1 << bit[squares])
        return sets


def ranks(values: Array) -> Array:
    """Each value's place among the distinct ones."""
    return np.unique(values, return_inverse=True)[1]


def has_classic_diagonals(puzzle: Reduced) -> bool:
    """The budget, the sets and the bound all reason about those."""
    return puzzle.puzzle.rules_needed[0] in ("classic", "superqueens")


def lay_out(puzzle: Reduced, is_open: Array = slice(None)) -> Tables:
    """`is_open`, a Boolean for each of the puzzle's open squares, leaves some out."""
    n, queens = puzzle.n, len(puzzle.rows)
    rows = np.repeat(puzzle.rows, [len(each) for each in puzzle.candidates.values()])
    columns = np.fromiter(chain.from_iterable(puzzle.candidates.values()), np.int64, len(rows))
    rows, columns = rows[is_open], columns[is_open]
    others = {} if puzzle.is_classic else _numbered_lines(puzzle, rows, columns)

    numbering = Numbering(n, queens, len(rows))
    numbering.add_needed_direction(np.searchsorted(puzzle.rows, rows))
    numbering.add_needed_direction(np.searchsorted(puzzle.columns, columns))
    if puzzle.puzzle.regions:
        labels = np.array([list(row) for row in puzzle.puzzle.regions])
        numbering.add_regions(ranks(labels[rows, columns]))
    elif puzzle.puzzle.rules == "toroidal":  # It has as many diagonals each way as queens.
        numbering.add_needed_direction(ranks((rows + columns) % n))
        numbering.add_needed_direction(ranks((rows - columns) % n))
    needed = puzzle.rules.others_needing_a_queen()
    numbering.add_groups(others.get(line, []) for line in needed if line[0] == "exactly_one")
    numbering.end_needed_lines()
    if has_classic_diagonals(puzzle):
        numbering.add_diagonals(rows + columns - (n - 1))
        numbering.add_diagonals(columns - rows)
    numbering.add_groups(each for (kind, _), each in others.items() if kind == "at_most_one")
    short_lines = [each for (kind, _), each in others.items() if kind not in _LONG_KINDS]
    neighbours = _neighbours(short_lines, len(rows)) if short_lines else None
    return Tables(puzzle, numbering.lines(neighbours), rows, columns, queens, _totals(puzzle))


def _numbered_lines(puzzle: Reduced, rows: Array, columns: Array) -> dict[Line, list[int]]:
    """Each of the rules' lines, with the numbers of its squares."""
    squares: list[Square] = list(zip(rows.tolist(), columns.tolist(), strict=True))
    number = {square: index for index, square in enumerate(squares)}
    lines = puzzle.rules.lines(squares)
    return {line: [number[square] for square in on_it] for line, on_it in lines.items()}


def _neighbours(lines: list[list[int]], squares: int) -> Array:
    """For each square, all that share one of these lines with it. Its own number is the padding."""
    near: list[set[int]] = [set() for _ in range(squares)]
    for line in lines:
        for square in line:
            near[square].update(line)
    width = max(map(len, near))
    padded = [[*each, *[square] * (width - len(each))] for square, each in enumerate(near)]
    return np.array(padded, dtype=np.uint32)


def _totals(puzzle: Reduced) -> tuple[int, int, int]:
    # Twice the distances from the centre, which are whole numbers on any board.
    x = [2 * row - (puzzle.n - 1) for row in puzzle.rows]
    y = [2 * column - (puzzle.n - 1) for column in puzzle.columns]
    return (sum(y) + sum(x)) // 2, (sum(y) - sum(x)) // 2, sum(each**2 for each in x + y) // 2


def narrowed(tables: Tables, is_open: Array) -> Tables:
    """Laid out afresh, so that diagonals with no open square are gone."""
    old, new = tables.lines, lay_out(tables.puzzle, is_open)
    lines = new.lines._replace(tightest=old.tightest, budget=old.budget, beliefs=old.beliefs)
    return new._replace(lines=lines)


def new_stack(tables: Tables, allowed: Array | None = None) -> Stack:
    """A search at its root. `allowed`, a Boolean for each open square, narrows the puzzle."""
    lines, queens, squares = tables.lines, tables.queens, len(tables.rows)
    width, words = lines.squares.shape
    if allowed is None:
        allowed = np.ones(squares, dtype=np.bool_)
    stack = Stack(
        open=np.zeros((queens, words), dtype=np.int64),
        counts=np.zeros((queens, width), dtype=np.uint8),
        totals=np.zeros((queens, 3), dtype=np.int64),
        choices=np.zeros((queens, queens), dtype=np.uint32),
        frames=np.zeros((queens, 3), dtype=np.int64),
        usual_nodes=np.full(queens, _FIRST_GUESS_OF_NODES),
        failures=np.zeros(width, dtype=np.int64),
        idle=np.zeros(1, dtype=np.int64),
        live=np.zeros((2, width), dtype=np.uint32),
        live_offsets=np.zeros((2, width), dtype=np.int64),
        prices=np.zeros((2, width), dtype=np.int64),
        windows=np.zeros((2, 3), dtype=np.int64),
        messages=np.ones((squares, 4), dtype=np.float32),
        belief=np.zeros(squares, dtype=np.float32),
        listed=np.zeros(squares, dtype=np.uint32),
        line_sums=np.zeros((2, width), dtype=np.float32),
    )
    word, bit = np.divmod(np.flatnonzero(allowed), 64)
    np.bitwise_or.at(stack.open[0], word, 1 << bit)
    counts = np.bitwise_count((lines.squares & stack.open[0]).view(np.uint64)).sum(axis=1)
    stack.counts[0] = np.minimum(counts, FILLED - 1)
    stack.counts[0, lines.needed : lines.starts[0]] = FILLED
    stack.totals[0] = tables.totals
    return stack


def position_at(tables: Tables, stack: Stack, depth: int) -> Position:
    word, bit = np.divmod(np.arange(len(tables.rows)), 64)
    is_open = (stack.open[depth, word] >> bit) & 1 == 1
    is_empty = stack.counts[depth] != FILLED
    rows = list(compress(tables.puzzle.rows, is_empty))
    columns = list(compress(tables.puzzle.columns, is_empty[tables.queens :]))
    return Position(rows, columns, np.stack([tables.rows, tables.columns], axis=1)[is_open])
