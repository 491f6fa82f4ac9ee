from helper import is_safe

__version__ = "1.2"


def solutions(n, queens, board=()):
    if len(board) == n and all(board[row] == column for row, column in queens):
        yield board
    for column in range(n if len(board) < n else 0):
        if is_safe(board, column):
            yield from solutions(n, queens, (*board, column))
