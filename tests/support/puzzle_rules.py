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
    suppositions = []

    def squares(text):
        return [(n - int(r), ord(c) - 97) for c, r in re.findall(r"\b([a-z])(\d+)\b", text)]

    def on_line(text, among):
        kind, name = re.search(r"(row|column) (\w+)", text).groups()
        axis, index = (0, n - int(name)) if kind == "row" else (1, ord(name) - 97)
        return sorted(square for square in among if square[axis] == index)

    def after(queen, among):
        return {square for square in among if not attacks(square, queen)}

    for whole in words.split("; "):
        clause, _, ruled_out = whole.removeprefix("so ").partition(", which rules out ")
        if clause.startswith("suppose a queen on "):
            (square,) = squares(clause)
            assert square in left, whole
            suppositions.append((square, left, queens))
            left, queens = after(square, left), queens | {square}
        elif trial := re.fullmatch(
            r"a queen on (.*) would (?:force (.*), and )?leave (.*) no square", clause
        ):
            for square in squares(trial[1]):
                assert square in left, whole
                rest, placed = after(square, left), queens | {square}
                for move in trial[2].split(", then ") if trial[2] else ():
                    assert ", the last square in " in move, whole
                    assert on_line(move, rest) == squares(move), whole
                    assert not on_line(move, placed), whole
                    rest, placed = after(*squares(move), rest), placed | {*squares(move)}
                assert not on_line(trial[3], rest | placed), whole
                left = left - {square}
        else:
            assert re.search("needs a queen on|has (only .*|no square) left", clause), whole
            found = squares(clause)
            assert on_line(clause, left) == found and not on_line(clause, queens), whole
            if "has only" in clause:
                left, queens = after(*found, left), queens | {*found}
        if ruled_out:
            square, left, queens = suppositions.pop()
            assert "no square left" in clause and [square] == squares(ruled_out), whole
            left = left - {square}
    assert not suppositions and whole.endswith(" left")
    return found[0] if found else None
