"""N-queens by hand: place a queen, recurse, undo.

Place n queens on an n by n board so that no two share a row, a column or a diagonal. Any given
queens are already placed: `puzzle.candidates` has only the empty rows, each with the columns
still open to it.

    queenslab solve 8 --queens "b4 d5" --model backtrack
    queenslab models backtrack > mine.py && queenslab compare 8 --models backtrack,mine.py
"""

import sys

from queenslab import Effort, Reduced, Settings, Visit

LEXICOGRAPHIC = True  # Solutions come in dictionary order.
Rows = list[tuple[int, list[int]]]


def build(puzzle: Reduced) -> Rows:
    """Each empty row with its open columns."""
    return list(puzzle.candidates.items())


def search(rows: Rows, visit: Visit, settings: Settings) -> Effort:
    columns: set[int] = set()
    sums: set[int] = set()  # Squares on a rising diagonal share row + column,
    differences: set[int] = set()  # and those on a falling one share row - column.
    board: list[int] = []
    placements = 0

    def extend() -> bool:
        """Visit every solution that starts with `board`. False once told to stop."""
        nonlocal placements
        if len(board) == len(rows):
            return visit(board.copy())
        row, candidates = rows[len(board)]
        for column in candidates:
            if column in columns or row + column in sums or row - column in differences:
                continue
            placements += 1
            board.append(column)
            columns.add(column)
            sums.add(row + column)
            differences.add(row - column)
            if not extend():
                return False
            board.pop()
            columns.remove(column)
            sums.remove(row + column)
            differences.remove(row - column)
        return True

    sys.setrecursionlimit(max(sys.getrecursionlimit(), len(rows) + 1000))  # One call per row.
    extend()
    return {"placements": placements}


def size(rows: Rows) -> Effort:
    return {"variables": len(rows)}
