"""The eight symmetries of the board, and classes of solutions under those that a puzzle keeps."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

from queenslab.core.puzzle import Puzzle, Solution, Square


class Symmetry(NamedTuple):
    """Swap rows with columns or not, then reverse the rows or not, then the columns."""

    transpose: bool
    flip_rows: bool
    flip_columns: bool

    def square(self, square: Square, n: int) -> Square:
        row, column = square[::-1] if self.transpose else square
        return (
            n - 1 - row if self.flip_rows else row,
            n - 1 - column if self.flip_columns else column,
        )

    def solution(self, columns: Solution) -> tuple[int, ...]:
        n = len(columns)
        image = sorted(range(n), key=columns.__getitem__) if self.transpose else columns
        if self.flip_rows:
            image = image[::-1]
        return tuple(n - 1 - column for column in image) if self.flip_columns else tuple(image)

    def keeps(self, puzzle: Puzzle) -> bool:
        """Whether it maps the puzzle to itself. Every named rule has all eight symmetries."""
        n = puzzle.n
        # Measured from the centre, diagonals only change sign or trade directions.
        sums = {value - (n - 1) for value in puzzle.sums}
        differences = {-value if self.transpose else value for value in puzzle.differences}
        if self.flip_rows:
            sums, differences = {-value for value in differences}, {-value for value in sums}
        if self.flip_columns:
            sums, differences = differences, sums
        sums = {value + n - 1 for value in sums}
        if sums != set(puzzle.sums) or differences != set(puzzle.differences):
            return False
        regions = defaultdict(list)
        for row, column in product(range(len(puzzle.regions)), repeat=2):
            regions[puzzle.regions[row][column]].append((row, column))
        kinds: list[Iterable[Iterable[Square]]] = [[puzzle.queens], [puzzle.blocks]]
        kinds += [regions.values(), puzzle.at_most_one, puzzle.exactly_one]
        return all(
            {frozenset(self.square(square, n) for square in group) for group in groups}
            == set(map(frozenset, groups))
            for groups in kinds
        )


SYMMETRIES = tuple(Symmetry(*flags) for flags in product((False, True), repeat=3))
HALF_TURN = Symmetry(transpose=False, flip_rows=True, flip_columns=True)
QUARTER_TURN = Symmetry(transpose=True, flip_rows=False, flip_columns=True)


def kept_symmetries(puzzle: Puzzle) -> tuple[Symmetry, ...]:
    return tuple(symmetry for symmetry in SYMMETRIES if symmetry.keeps(puzzle))


def class_size_if_first(columns: Solution, symmetries: Sequence[Symmetry]) -> int | None:
    """The size of this solution's class, or None unless it is the first of the class."""
    solution = tuple(columns)
    images = set()
    for symmetry in symmetries:
        image = symmetry.solution(solution)
        if image < solution:
            return None
        images.add(image)
    return len(images)


def classes_by_size(group_size: int, total: int, half: int, quarter: int) -> dict[int, int]:
    """Classes of each size, from the totals of all, half-turn and quarter-turn solutions.

    Pass 0 for a turn that the puzzle does not keep. For n > 1 no reflection fixes a solution,
    since a queen and its mirror image attack each other.
    """
    # By how many of the symmetries leave them unchanged.
    solutions = {1: total - half, 2: half - quarter, 4: quarter}
    return {
        group_size // fixed_by: number * fixed_by // group_size
        for fixed_by, number in solutions.items()
        if number
    }
