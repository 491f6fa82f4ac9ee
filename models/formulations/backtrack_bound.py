"""The board of least weight by hand, under any rules: branch and bound, cheap squares first."""

from math import inf

from queenslab import Effort, Puzzle, Settings, Visit, print_solution
from queenslab.models.backends.backtrack_lines import Row, build

OPTIMIZES = True  # It visits ever cheaper boards.
SUPPORTED_RULES = "any"  # Other rules only bring other lines.


def search(rows: list[Row], visit: Visit, settings: Settings) -> Effort:
    best = inf
    placements = 0

    def cheapest(row: Row, taken: int) -> float:
        return next((weight for _, lines, weight in row.squares if not lines & taken), inf)

    def extend(board: list[int], taken: int, cost: int) -> bool:
        """Visit the cheaper solutions that start with `board`. False once told to stop."""
        nonlocal best, placements
        # The bound: each later row costs at least as much as its cheapest free square.
        if cost + sum(cheapest(row, taken) for row in rows[len(board) :]) >= best:
            return True
        if len(board) == len(rows):
            best = cost
            return visit(board)
        squares, due = rows[len(board)]
        for column, lines, weight in squares:
            # No two share a line.
            if lines & taken:
                continue
            # A line that needs a queen has one by its last row.
            if due & ~(taken | lines):
                continue

            placements += 1
            if not extend([*board, column], taken | lines, cost + weight):
                return False
        return True

    extend([], 0, 0)
    return {"placements": placements}


if __name__ == "__main__":
    distances = tuple(tuple(abs(row - column) for column in range(8)) for row in range(8))
    print_solution(build, search, Puzzle(8, queens=[(3, 3)], weights=distances))
