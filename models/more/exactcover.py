"""N-queens as an exact cover problem, by Knuth's Algorithm X.

Each open square is an option. Rows and columns are primary items, to be covered exactly once, and
diagonals are secondary items, to be covered at most once.
"""

import sys
from collections import defaultdict
from typing import NamedTuple

from queenslab import Effort, Puzzle, Reduced, Settings, Square, Visit, print_solution

ANY_ORDER = True  # A seed may shuffle the rows and their columns.
SUPPORTED_RULES = "any"  # Other rules only bring other lines.


class Matrix(NamedTuple):
    options: dict[int, dict[Square, None]]
    """Each item's options, as a set that keeps its order. The primary items come first."""
    items: dict[Square, list[int]]
    rows: list[int]
    primary: int
    """How many of the items are primary."""


def build(puzzle: Reduced) -> Matrix:
    exactly_one, at_most_one = puzzle.lines()
    options = {item: dict.fromkeys(line) for item, line in enumerate(exactly_one + at_most_one)}
    items = defaultdict(list)
    for item, squares in options.items():
        for square in squares:
            items[square].append(item)
    return Matrix(options, items, list(puzzle.rows), len(exactly_one))


def search(matrix: Matrix, visit: Visit, settings: Settings) -> Effort:
    options, items, rows, _ = matrix
    board: dict[int, int] = {}
    nodes = 0

    def cover(item: int) -> dict[Square, None]:
        """Take the item out, and hide its options from every other item."""
        for square in options[item]:
            for other in items[square]:
                if other != item:
                    del options[other][square]
        return options.pop(item)

    def uncover(item: int, squares: dict[Square, None]) -> None:
        options[item] = squares
        for square in squares:
            for other in items[square]:
                options[other][square] = None

    def extend() -> bool:
        """Visit every cover of what is left. False once told to stop."""
        nonlocal nodes
        primary = [item for item in range(matrix.primary) if item in options]
        if not primary:
            return visit([board[row] for row in rows])
        tightest = min(primary, key=lambda item: len(options[item]))
        for row, column in list(options[tightest]):
            nodes += 1
            board[row] = column
            covered = [(item, cover(item)) for item in items[row, column]]
            if not extend():
                return False
            for item, squares in reversed(covered):
                uncover(item, squares)
        return True

    sys.setrecursionlimit(max(sys.getrecursionlimit(), len(rows) + 1000))  # One call per row.
    extend()
    return {"nodes": nodes}


def size(matrix: Matrix) -> Effort:
    return {"variables": len(matrix.items), "constraints": len(matrix.options)}


if __name__ == "__main__":
    print_solution(build, search, Puzzle(8, queens=[(3, 3), (4, 1)]))
