"""The placement field of Forsyth-Edwards Notation, at any board size."""

import re
from collections.abc import Iterator, Sequence

from queenslab._util.text import counted
from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError
from queenslab.notations.lines import Line
from queenslab.notations.parsed import Notation, Reading, ReadOptions, quoted, refuse_too_many
from queenslab.notations.scanner import Kind
from queenslab.notations.symbols import QUEENS


def read_fen(lines: Sequence[Line], options: ReadOptions) -> Iterator[Reading]:
    if (
        len(lines) > 1
        or not lines[0].is_one(Kind.SYMBOLS)
        or "/" not in str(lines[0].items[0]).strip("/")
    ):
        return
    ranks = lines[0].items[0].removesuffix("/").split("/")
    n = len(ranks)
    queens = []
    for row, rank in enumerate(ranks):
        column = 0
        for digits, piece in re.findall(r"(\d{1,9})|(.)", rank):
            if piece in QUEENS:
                queens.append((row, column))
            elif piece not in ("", "."):
                raise InputError(f"FEN rank {n - row} has {quoted(piece)}; only Q may stand here")
            column += int(digits or 1)
        if column != n:
            width = counted(column, "square")
            raise InputError(f"FEN rank {n - row}, {quoted(rank)}, has {width}, in {n} ranks")
        refuse_too_many(len(queens))
    yield Reading.of(Notation.FEN, Puzzle(n, queens))
