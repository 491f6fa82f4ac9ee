"""The exam's own ways to find solutions. On the usual puzzles they share nothing with any model."""

from functools import cache

from queenslab.checking.board import is_solution, require_solution
from queenslab.core.puzzle import Columns, Puzzle
from queenslab.runners.solving import solutions


@cache
def expected(puzzle: Puzzle) -> list[Columns]:
    """Every solution, in order. Only for a puzzle with few empty rows."""
    if puzzle.regions:  # Every other rule only takes away from the classic solutions.
        return sorted(map(tuple, solutions(puzzle)))
    return [board for board in _classic_completions(puzzle) if is_solution(puzzle, board)]


def _classic_completions(puzzle: Puzzle) -> list[Columns]:
    """By backtracking on bitmasks. Attacks among the givens are left to the checker.

    A queen takes bit `column` of `columns`, bit `column + row` of `sums`, and bit
    `column - row + n` of `differences`.
    """
    n = puzzle.n
    given = dict(puzzle.queens)
    board = [given.get(row, -1) for row in range(n)]
    empty_rows = [row for row in range(n) if row not in given]
    whole_row = (1 << n) - 1
    found = []

    def extend(depth: int, columns: int, sums: int, differences: int) -> None:
        if depth == len(empty_rows):
            found.append(tuple(board))
            return
        row = empty_rows[depth]
        attacked = columns | (sums >> row) | (differences >> (n - row))
        safe = whole_row & ~attacked
        while safe:
            bit = safe & -safe  # The lowest one.
            safe ^= bit
            board[row] = bit.bit_length() - 1
            extend(depth + 1, columns | bit, sums | (bit << row), differences | (bit << (n - row)))

    columns = sums = differences = 0
    for row, column in given.items():
        columns |= 1 << column
        sums |= 1 << (column + row)
        differences |= 1 << (column - row + n)
    extend(0, columns, sums, differences)
    return found


def constructed_solution(n: int) -> Columns:
    """The classic staircases of knight's moves, mended where n leaves 2 or 3 over six."""
    odd = list(range(1, n, 2))
    even = list(range(0, n, 2))
    if n % 6 == 2:
        even = [2, 0, *even[3:], 4]
    elif n % 6 == 3:
        odd = [*odd[1:], 1]
        even = [*even[2:], 0, 2]
    rows = {column: row for row, column in enumerate(odd + even)}
    board = tuple(n - 1 - rows[column] for column in range(n))  # Turned, to be less well known.
    require_solution(Puzzle(n), board, "the construction")
    return board
