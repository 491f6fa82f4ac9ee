"""Reads a reason in chess words and checks each clause on the board, as a person would."""

import re
from itertools import product


def attacks(one, other):
    rows, columns = abs(one[0] - other[0]), abs(one[1] - other[1])
    return rows == 0 or columns == 0 or rows == columns


def open_squares(puzzle):
    return {
        (r, c)
        for r, c in product(range(puzzle.n), repeat=2)
        if (r, c) not in puzzle.blocks and r + c not in puzzle.sums
        if r - c not in puzzle.differences
        if not any(attacks((r, c), queen) for queen in puzzle.queens)
    }


def follow_argument(puzzle, words):
    """The square that the last clause places, or None if it starves a line."""
    n, left, queens = puzzle.n, open_squares(puzzle), set(puzzle.queens)

    def squares(text):
        return [(n - int(r), ord(c) - 97) for c, r in re.findall(r"\b([a-z])(\d+)\b", text)]

    def on_line(clause, among):
        kind, name = re.search(r"(row|column) (\w+)", clause).groups()
        axis, index = (0, n - int(name)) if kind == "row" else (1, ord(name) - 97)
        return [square for square in among if square[axis] == index]

    def after(queen, among):
        return {square for square in among if not attacks(square, queen)}

    for clause in words.split("; "):
        assert not on_line(clause, queens), clause
        tried, would, outcome = clause.partition(" would ")
        if not would:
            placed = squares(clause)
            assert on_line(clause, left) == placed, clause
            queens.update(placed)
            left = after(placed[0], left) if placed else left
            continue
        for square in squares(tried):
            assert square in left and not on_line(clause, [square, *squares(outcome)]), clause
            rest = after(square, left)
            for move in squares(outcome):
                lines = [[s for s in rest if s[axis] == move[axis]] for axis in (0, 1)]
                assert [move] in lines, clause
                rest = after(move, rest)
            assert not on_line(clause, rest), clause
            left.remove(square)
    return placed[0] if placed else None
