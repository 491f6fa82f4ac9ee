"""Splits a search by the queens of its first rows. Saved checkpoints rely on this numbering."""

from math import prod

from queenslab.models.reduced import Reduced


def leading_rows(puzzle: Reduced, pieces: int) -> list[int]:
    """The first empty rows, as few as give at least this many combinations of open squares."""
    rows: list[int] = []
    for row in puzzle.rows:
        if combinations(puzzle, rows) >= pieces:
            break
        rows.append(row)
    return rows


def combinations(puzzle: Reduced, rows: list[int]) -> int:
    return prod(len(puzzle.candidates[row]) for row in rows)


def combination(puzzle: Reduced, rows: list[int], number: int) -> list[tuple[int, int]]:
    """One open square in each of the rows. They may attack each other."""
    squares = []
    for row in rows:
        number, digit = divmod(number, len(puzzle.candidates[row]))
        squares.append((row, puzzle.candidates[row][digit]))
    return squares
