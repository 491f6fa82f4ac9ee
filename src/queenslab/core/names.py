"""What people call squares, rows and columns."""

from contextvars import ContextVar

from queenslab.core.puzzle import Square

FILE_LETTERS = "abcdefghijklmnopqrstuvwxyz"
names_base = ContextVar("names_base", default=0)
"""What the names of rows and columns count from, on a board too wide for letters."""


def row_label(row: int, n: int) -> str:
    """As on the edge of a drawn board: a chess rank, or past n=26 the row's own number."""
    return str(n - row if n <= len(FILE_LETTERS) else row + names_base.get())


def column_label(column: int, n: int) -> str:
    return FILE_LETTERS[column] if n <= len(FILE_LETTERS) else str(column + names_base.get())


def square_name(square: Square, n: int) -> str:
    """The chess name of a square, or its (row,column) where the letters run out."""
    row, column = row_label(square[0], n), column_label(square[1], n)
    return f"{column}{row}" if n <= len(FILE_LETTERS) else f"({row},{column})"


def row_name(row: int, n: int) -> str:
    return f"row {row_label(row, n)}"


def column_name(column: int, n: int) -> str:
    return f"column {column_label(column, n)}"


def chess_name(square: Square, n: int) -> str:
    """Files go on past z as a spreadsheet's columns do: aa, ab, ..."""
    row, column = square
    letters = ""
    while column >= 0:
        column, letter = divmod(column, 26)
        letters = FILE_LETTERS[letter] + letters
        column -= 1
    return f"{letters}{n - row}"
