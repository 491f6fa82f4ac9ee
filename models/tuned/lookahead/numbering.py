"""Gives the lines their numbers, in the order that `line_state.py` describes."""

from collections.abc import Iterable, Sequence

import numpy as np

from queenslab.errors import UnsupportedError
from queenslab.models.tuned.compiled.compiling import Array
from queenslab.models.tuned.compiled.lanes import VECTOR_BYTES
from queenslab.models.tuned.lookahead.line_state import Lines

_MAX_TABLE_MB = 128


def ranks(values: Array) -> Array:
    """Each value's place among the distinct ones."""
    return np.unique(values, return_inverse=True)[1]


class Numbering:
    """Takes the lines part by part. A *direction* is a set of lines with each square on one."""

    def __init__(self, n: int, queens: int, squares: int) -> None:
        self._n, self._queens, self._squares = n, queens, squares
        self._offsets: list[int] = []  # One for each line so far. Only diagonals use theirs.
        self._directions: list[Array] = []
        self._starts: list[int] = []
        self._needed = 0
        self.groups: dict[int, Array] = {}
        """The squares of each region and group, by its line's number."""

    def add_needed_direction(self, places: Array) -> None:
        """As many lines as queens, which each need one. `places` says which each square is on."""
        self._directions.append(len(self._offsets) + places)
        self._offsets += [0] * self._queens

    def add_regions(self, places: Array) -> None:
        for place in range(self._queens):
            self.groups[len(self._offsets) + place] = np.flatnonzero(places == place)
        self.add_needed_direction(places)

    def add_groups(self, groups: Iterable[Sequence[int]]) -> None:
        for squares in groups:
            self.groups[len(self._offsets)] = np.array(squares, dtype=np.int64)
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

    def lines(self) -> Lines:
        directions = list(self._directions)
        if len(directions) < 4:  # The kernel wants four. This line's set is empty, so it is idle.
            directions.append(np.full(self._squares, len(self._offsets)))
            self._offsets.append(0)
        self._end_part()
        return Lines(
            of_square=np.stack(directions, axis=1).astype(np.uint32),
            squares=self._sets_of_squares(),
            offset=np.array(self._offsets, dtype=np.int64),
            starts=np.array(self._starts, dtype=np.int64),
            needed=self._needed,
            n=self._n,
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
        for group, squares in self.groups.items():
            np.bitwise_or.at(sets[group], word[squares], 1 << bit[squares])
        return sets
