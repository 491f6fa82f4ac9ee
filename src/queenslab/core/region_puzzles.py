"""Makes puzzles of connected regions that have exactly one solution."""

from itertools import product

from queenslab._util.stable_random import StableRandom
from queenslab.core.puzzle import Puzzle
from queenslab.errors import require_between

_LABELS = "ABCDEFGHIJKLMNOPRSTU"  # A Q would look like a queen.
MAX_REGIONS_SIZE = 20
_TRIES_PER_SOLUTION = 20
_MAX_NODES = 3_000
_MAX_NODES_WITH_SINGLES_FIRST = 300  # Such boards are slower to search, and refusing is quicker.


def connected_regions(n: int, seed: int, *, singles_first: bool = False) -> Puzzle:
    """Regions grow from a solution's queens, by squares that let no second solution in.

    With `singles_first`, regions of one square grow before the others, so few stay that small.
    """
    require_between("the size of a region puzzle", n, 4, MAX_REGIONS_SIZE)
    rng = StableRandom(seed)
    growth = _Growth(n, rng, singles_first)
    tries = 0
    while left_over := growth.grow():
        growth.clear_around(left_over)
        tries += 1
        if tries % _TRIES_PER_SOLUTION == 0:  # Some solutions leave a square no region at all.
            growth = _Growth(n, rng, singles_first)
    owners = [growth.owner[square] for square in range(n * n)]
    labels = dict(zip(dict.fromkeys(owners), _LABELS, strict=False))
    return Puzzle(n, regions=[[labels[x] for x in owners[r * n : r * n + n]] for r in range(n)])


class _Growth:
    """Squares are numbered row by row, and sets of them are bit masks."""

    def __init__(self, n: int, rng: StableRandom, singles_first: bool) -> None:
        self._n = n
        self._rng = rng
        self._singles_first = singles_first
        self._max_nodes = _MAX_NODES_WITH_SINGLES_FIRST if singles_first else _MAX_NODES
        squares = list(product(range(n), repeat=2))
        self._rows_and_columns = [
            sum(1 << at for at, square in enumerate(squares) if square[axis] == line)
            for axis, line in product((0, 1), range(n))
        ]
        self._attacked_from = [0] * len(squares)
        self._neighbours: list[list[int]] = [[] for _ in squares]
        for square, (row, column) in enumerate(squares):
            for other, (other_row, other_column) in enumerate(squares):
                down, across = abs(row - other_row), abs(column - other_column)
                if down == 0 or across == 0 or (down, across) == (1, 1):
                    self._attacked_from[square] |= 1 << other
                if down + across == 1:
                    self._neighbours[square].append(other)
        columns = rng.shuffled(range(n))
        while any(abs(columns[row] - columns[row + 1]) == 1 for row in range(n - 1)):
            columns = rng.shuffled(range(n))
        self.owner = {row * n + column: row for row, column in enumerate(columns)}
        """The region of each square that has one. A region has the number of its queen's row."""
        self._queens = list(self.owner)
        self._regions = [1 << square for square in self._queens]

    def grow(self) -> list[int]:
        """Grow the regions as far as can be, and return the squares that none could take."""
        # Each is a square, and a region beside it that could take it.
        waiting = [
            (other, region)
            for square, region in self.owner.items()
            for other in self._neighbours[square]
        ]
        tried = set()  # More squares only bring more solutions, so a refusal is final.
        while True:
            waiting = [
                (square, region)
                for square, region in waiting
                if square not in self.owner and (square, region) not in tried
            ]
            if not waiting:
                break
            choices = waiting
            if self._singles_first:
                singles = [
                    (square, region)
                    for square, region in waiting
                    if self._regions[region].bit_count() == 1
                ]
                choices = singles or waiting
            square, region = choices[int(self._rng.fraction() * len(choices))]
            tried.add((square, region))
            self._nodes_left = self._max_nodes
            open_squares = self._after(sum(self._regions), square, region)
            if not self._may_have_solution(open_squares, placed=1):
                self.owner[square] = region
                self._regions[region] |= 1 << square
                waiting += [(other, region) for other in self._neighbours[square]]
        return [square for square in range(self._n**2) if square not in self.owner]

    def clear_around(self, squares: list[int]) -> None:
        """Each region shrinks to what still hangs together with its queen."""
        cleared = set(squares)
        for _ in range(1 + int(3 * self._rng.fraction())):
            cleared |= {other for square in cleared for other in self._neighbours[square]}
        kept = list(self._queens)
        self._regions = [1 << square for square in self._queens]
        for square in kept:
            for other in set(self._neighbours[square]) - cleared - set(kept):
                if self.owner.get(other) == self.owner[square]:
                    kept.append(other)
                    self._regions[self.owner[other]] |= 1 << other
        self.owner = {square: self.owner[square] for square in sorted(kept)}

    def _after(self, open_squares: int, square: int, region: int) -> int:
        """The squares that stay open when this region's queen stands on this square."""
        return open_squares & ~self._attacked_from[square] & ~self._regions[region]

    def _may_have_solution(self, open_squares: int, placed: int) -> bool:
        """Backtrack on the line with the fewest open squares. Past the node limit, say yes."""
        self._nodes_left -= 1
        if placed == self._n or self._nodes_left < 0:
            return True
        every_line = self._regions + self._rows_and_columns
        lines = [left for line in every_line if (left := line & open_squares)]
        if len(lines) < 3 * (self._n - placed):  # Each queen needs a region, a row and a column.
            return False
        left = min(lines, key=int.bit_count)
        while left:
            square = left.bit_length() - 1
            left ^= 1 << square
            if self._may_have_solution(
                self._after(open_squares, square, self.owner[square]), placed + 1
            ):
                return True
        return False
