"""Boards in dicts and lists, whether from JSON or from Python."""

import re
from array import array
from collections.abc import Sequence
from typing import Any

from queenslab.errors import InputError
from queenslab.notations.grid import read_grid
from queenslab.notations.objects import board_of_object
from queenslab.notations.reading import Line, ParsedBoard, ReadOptions, quoted
from queenslab.notations.rows import board_of_list, list_entries, read_list
from queenslab.notations.squares import CHESS_SQUARE, puzzle_of_pairs, read_chess
from queenslab.puzzle import Puzzle


def board_of_value(value: dict[str, Any] | Sequence[Any], reading: ReadOptions) -> ParsedBoard:
    if isinstance(value, dict):
        return board_of_object(value, reading)
    if not value:
        if reading.n is None:
            raise InputError("the list is empty")
        return ParsedBoard(Puzzle(reading.n))
    if len(value) == 1 and _is_grid(value[0]):
        value = value[0]
    if isinstance(value, array) or not all(isinstance(row, str | list | tuple) for row in value):
        return board_of_list(list_entries(value), reading)
    if _are_pairs(value, reading):
        return ParsedBoard(puzzle_of_pairs([(row, column) for row, column in value], reading))
    rows = [row if isinstance(row, str) else " ".join(map(_symbol, row)) for row in value]
    lines = [Line(number, row) for number, row in enumerate(rows, 1)]
    try:
        board = _board_of_strings(lines, reading)
    except InputError as error:
        raise InputError(re.sub(r"^line (\d+)", r"item \1 of the list", str(error))) from None
    reading.sized(board.puzzle.n)
    return board


def _board_of_strings(lines: list[Line], reading: ReadOptions) -> ParsedBoard:
    if CHESS_SQUARE.fullmatch(lines[0].text.strip()):
        return ParsedBoard(read_chess(lines, reading))
    if len(lines) > 2 and all(re.fullmatch(r"-1|0|[1-9]\d?|[_.]", x.text) for x in lines):
        return read_list(lines, reading)
    return ParsedBoard(read_grid(lines))


def _is_grid(value: Any) -> bool:
    """LeetCode wraps even a single board in a list of boards."""
    return (
        isinstance(value, list | tuple)
        and len(value) > 1
        and all(isinstance(row, str | list | tuple) and len(row) > 1 for row in value)
    )


def _are_pairs(rows: Sequence[Any], reading: ReadOptions) -> bool:
    if not all(len(row) == 2 and type(row[0]) is type(row[1]) is int for row in rows):
        return False
    is_matrix = len(rows) == 2 and reading.n in (None, 2) and {*rows[0], *rows[1]} <= {0, 1}
    return not is_matrix


def _symbol(cell: Any) -> str:
    if cell is None or (isinstance(cell, int | float) and cell in (0, 1)):
        return "Q" if cell else "."
    if isinstance(cell, str) and len(cell.strip()) <= 1:
        return cell.strip() or "."
    raise InputError(f"{quoted(cell)} is not a grid's cell; expected one board of Q, . and #")
