"""N-queens by hand: place a queen, recurse, undo.

queenslab solve 8 --queens "b4 d5" --model backtrack
queenslab models backtrack > mine.py && queenslab compare 8 --models backtrack,mine.py
"""

import sys

from queenslab import Effort, Reduced, Settings, Visit

# Each empty row with its open columns. A given queen takes its own row out, and the squares that it
# attacks. With n=4 and a queen given on (0, 1), that leaves (1, [3]), (2, [0, 2]), (3, [0, 2, 3]).
Rows = list[tuple[int, list[int]]]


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

    extend()
    return {"placements": placements}


# That is the whole search. The rest prepares it.

LEXICOGRAPHIC = True  # Solutions come in dictionary order.


def build(puzzle: Reduced) -> Rows:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), len(puzzle.rows) + 1000))  # A call a row.
    return list(puzzle.candidates.items())


def size(rows: Rows) -> Effort:
    return {"variables": len(rows)}
