"""Reads boards that come in another format, so that the search behind them can be judged."""

import re
import reprlib
from collections.abc import Mapping, Set
from contextlib import suppress
from typing import Any, NamedTuple

from queenslab.runners.isolation.events import batched

_QUEENS = (1, "Q", "q", "1", "\N{WHITE CHESS QUEEN}", "\N{BLACK CHESS QUEEN}")


@batched
class Misformatted(NamedTuple):
    """The model gave its boards as `name`, such as `example`."""

    name: str
    example: str


def translated(board: Any, n: int) -> tuple[list[int], Misformatted] | None:
    """Each row's column, with what the board was instead."""
    for name, read in (
        ("dicts", _from_dict),
        ("rows of text", _from_text),
        ("matrices", _from_matrix),
        ("(row, column) pairs", _from_pairs),
        ("digits or floats", _from_numbers),
    ):
        with suppress(TypeError, ValueError, OverflowError):
            return read(board, n), Misformatted(name, reprlib.repr(board))
    return None


def _from_dict(board: Any, n: int) -> list[int]:
    if not isinstance(board, Mapping):
        raise TypeError
    rows = sorted(board, key=lambda name: int(re.sub(r"\D", "", str(name))))  # 3, or "q3"
    return _from_numbers([board[row] for row in rows], n)


def _from_text(board: Any, n: int) -> list[int]:
    rows = board.strip().splitlines() if isinstance(board, str) else board
    return _from_matrix([str.replace(row, " ", "") for row in rows], n)


def _from_matrix(board: Any, n: int) -> list[int]:
    marks = {cell for row in board for cell in row}
    if len(board) != n or any(len(row) != n for row in board) or len(marks) > 2:
        raise ValueError
    queens = [[column for column, cell in enumerate(row) if cell in _QUEENS] for row in board]
    return [column for (column,) in queens]


def _from_pairs(board: Any, n: int) -> list[int]:
    pairs = dict(board)
    if len(pairs) != len(board):
        raise ValueError
    return _from_dict(pairs, n)


def _from_numbers(board: Any, n: int) -> list[int]:
    if isinstance(board, Mapping | Set) or any(int(each) != float(each) for each in board):
        raise ValueError
    return [int(each) for each in board]
