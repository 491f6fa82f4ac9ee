"""Splits a search by the queens of its first rows. Saved checkpoints rely on this numbering."""

from math import prod

from queenslab.models.reduced import Reduced


def leading_rows(puzzle: Reduced, at_least: int) -> list[int]:
    """The fewest first empty rows whose open squares give `at_least` combinations, or else all."""
    rows: list[int] = []
    for row in puzzle.rows:
        if combinations(puzzle, rows) >= at_least:
            break
        rows.append(row)
    return rows


def combinations(puzzle: Reduced, rows: list[int]) -> int:
    return prod(len(puzzle.candidates[row]) for row in rows)


def combination(puzzle: Reduced, rows: list[int], number: int) -> list[tuple[int, int]]:
    """The combination with this number: an open square in each row. They may attack each other."""
    squares = []
    for row in rows:
        number, digit = divmod(number, len(puzzle.candidates[row]))
        squares.append((row, puzzle.candidates[row][digit]))
    return squares
