"""Boards in dicts and lists, whether from JSON or from Python."""

import re
from array import array
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError
from queenslab.notations.grid import read_grid
from queenslab.notations.keyed import board_of_keyed
from queenslab.notations.objects import boards_of_object, is_board_name
from queenslab.notations.parsed import Line, ParsedBoard, ReadOptions, located, quoted
from queenslab.notations.rows import board_of_list, list_entries, read_list
from queenslab.notations.squares import CHESS_SQUARE, board_of_pairs, read_chess


def boards_of_value(value: Any, reading: ReadOptions) -> list[ParsedBoard]:
    if not isinstance(value, dict) and value and _are_boards(value):
        boards = []
        for number, item in enumerate(value, 1):
            with located(f"board {number}"):
                boards += _boards_of_item(item, reading)
        return boards
    return _boards_of_item(value, reading)


def _are_boards(items: Sequence[Any]) -> bool:
    """Whether the items are whole boards, and not the rows or the squares of one."""
    if all(isinstance(item, dict) for item in items):
        return True
    if not all(isinstance(item, list | tuple) and len(item) > 1 for item in items):
        return False
    if all(isinstance(row, str | list | tuple) and len(row) > 1 for row in items[0]):
        return True
    # Unlike a 0/1 matrix with a slip in it, most lists by row have a larger number.
    lists = sum(any(type(cell) is int and cell > 1 for cell in item) for item in items)
    return len(items[0]) > 3 and 2 * lists > len(items)


def _boards_of_item(value: Any, reading: ReadOptions) -> list[ParsedBoard]:
    if not isinstance(value, dict):
        return [_board_of_sequence(value, reading)]
    if board := board_of_keyed(value, reading):
        return [board]
    if len(value) == 1:
        [(name, inner)] = value.items()
        if isinstance(inner, list) and inner and is_board_name(str(name)):  # As in MiniZinc's JSON.
            board = _board_of_sequence(inner, reading)
            if board.notation != "squares" or board.is_full:
                return [board]
    return boards_of_object(value, reading)


def _board_of_sequence(value: Sequence[Any], reading: ReadOptions) -> ParsedBoard:
    if not value:
        if reading.n is None:
            raise InputError("the list is empty")
        return ParsedBoard(Puzzle(reading.n), notation="size")
    if isinstance(value, array) or not all(isinstance(row, str | list | tuple) for row in value):
        return board_of_list(list_entries(value), reading)
    if _are_pairs(value, reading):
        return board_of_pairs([(row, column) for row, column in value], reading)
    rows = [row if isinstance(row, str) else " ".join(map(_symbol, row)) for row in value]
    lines = [Line(number, row) for number, row in enumerate(rows, 1)]
    try:
        board = _board_of_strings(lines, replace(reading, lifted=None))
    except InputError as error:
        raise InputError(re.sub(r"^line (\d+)", r"item \1 of the list", str(error))) from None
    reading.sized(board.puzzle.n)
    return board


def _board_of_strings(lines: list[Line], reading: ReadOptions) -> ParsedBoard:
    if CHESS_SQUARE.fullmatch(lines[0].text.strip()):
        return read_chess(lines, reading)
    if len(lines) > 2 and all(re.fullmatch(r"-1|0|[1-9]\d?|[_.]", x.text) for x in lines):
        return read_list(lines, reading)
    return read_grid(lines, reading.checking)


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
