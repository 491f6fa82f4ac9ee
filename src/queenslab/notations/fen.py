"""The placement field of Forsyth-Edwards Notation, at any board size."""

import re

from queenslab._util.text import counted
from queenslab.core.puzzle import Puzzle
from queenslab.notations.parsed import Line, quoted, refuse_too_many

FEN = re.compile(
    r"""\s*+(?:\[?FEN:?\s*+)?["']?"""
    r"([\w♛♕.]++(?: ?/ ?[\w♛♕.]++)++|[Qq1](?=\s+[wb]\b))/?(?![^\s\"',;])",
    re.IGNORECASE,
)


def read_fen(line: Line, placement: str) -> Puzzle:
    refuse_too_many(placement.count("/"), "ranks")
    ranks = placement.replace(" ", "").split("/")
    n = len(ranks)
    queens = []
    for row, rank in enumerate(ranks):
        column = 0
        for run in re.finditer(r"(\d{1,9})|.", rank):
            if run[0] in "Qq♛♕":
                queens.append((row, column))
            elif not run[1] and run[0] != ".":
                raise line.error(f"FEN rank {n - row} has {quoted(run[0])}; only Q may stand here")
            column += int(run[1] or 1)
            if column > n:
                break
        if column != n:
            width = f"more than {n} squares" if column > n else counted(column, "square")
            raise line.error(f"FEN rank {n - row}, {quoted(rank)}, has {width}, in {n} ranks")
        refuse_too_many(len(queens))
    return Puzzle(n, queens)
