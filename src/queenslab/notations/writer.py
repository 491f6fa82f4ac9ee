"""Boards as text. `parse_puzzle` reads all of it back."""

import json
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from itertools import groupby, islice
from operator import itemgetter
from typing import Any, TextIO

from queenslab.core.names import chess_name, column_label, row_label
from queenslab.core.puzzle import CLASSIC, Puzzle, Solution, Square
from queenslab.errors import InputError, require_one_of
from queenslab.notations.list_readings import list_reading, read_entries
from queenslab.notations.parsed import BLANK, ReadOptions, quoted

MAX_DRAWN = 1000
"""The largest n for the styles that spell out every square."""

_CHUNK = 1 << 16


class Format(StrEnum):
    BOARD = "board"
    LIST = "list"
    CHESS = "chess"
    FEN = "fen"
    LEETCODE = "leetcode"


def format_board(
    puzzle: Puzzle,
    solution: Solution | None = None,
    style: Format = Format.BOARD,
    *,
    base: int = 0,
    marks: Mapping[Square, str] | None = None,
) -> str:
    """A solution as text, or without one the puzzle. `marks` go on a drawn board's squares.

    >>> format_board(Puzzle(4), [1, 3, 0, 2], Format.LIST, base=1)
    '2 4 1 3'
    """
    if solution is not None:
        _require_columns(solution, puzzle.n, BLANK if style == Format.LIST else 0)
    return "".join(_pieces(puzzle, solution, style, base, marks or {}))


def write_board(
    stream: TextIO,
    puzzle: Puzzle,
    solution: Solution | None = None,
    style: Format = Format.BOARD,
    *,
    base: int = 0,
) -> None:
    """Write `format_board` and a newline, a piece at a time."""
    for piece in _pieces(puzzle, solution, style, base, {}):
        stream.write(piece)
    stream.write("\n")


def write_json(stream: TextIO, data: Mapping[str, Any]) -> None:
    """Write an object on one line. A value may be a huge `array`, which goes out in pieces."""
    stream.write("{")
    for index, (key, value) in enumerate(data.items()):
        if index > 0:
            stream.write(", ")
        stream.write(f"{json.dumps(key)}: ")
        if isinstance(value, array):
            stream.write("[")
            for piece in _numbers(value, 0, ", "):
                stream.write(piece)
            stream.write("]")
        else:
            stream.write(json.dumps(value, default=list))
    stream.write("}\n")


def _pieces(
    puzzle: Puzzle, solution: Solution | None, style: Format, base: int, marks: Mapping[Square, str]
) -> Iterable[str]:
    if base not in (0, 1):
        raise InputError(f"the base must be 0 or 1, not {quoted(base)}")
    require_whole(solution, puzzle.n)
    require_one_of("format", style, Format)
    if solution is None:
        return _puzzle_pieces(puzzle, style, base, marks)
    return _solution_pieces(puzzle, solution, style, base, marks)


def _puzzle_pieces(
    puzzle: Puzzle, style: Format, base: int, marks: Mapping[Square, str]
) -> Iterable[str]:
    n = puzzle.n
    if style == Format.LIST:
        return _puzzle_as_list(puzzle, base)
    if style == Format.CHESS:
        names = " ".join(chess_name(square, n) for square in puzzle.queens)
        return [f"n={n}\n{names}" if names else f"n={n}", *_statements(puzzle)]
    if style == Format.FEN:
        return [*_joined(_fen_ranks(puzzle.queens, n), "/"), *_statements(puzzle)]
    if style == Format.BOARD:
        return _as_board(puzzle, puzzle.queens, marks)
    return _as_leetcode(puzzle, puzzle.queens)


def _solution_pieces(
    puzzle: Puzzle, solution: Solution, style: Format, base: int, marks: Mapping[Square, str]
) -> Iterable[str]:
    """Only a drawn board also shows the puzzle, without its weights."""
    n = puzzle.n
    queens = enumerate(solution)
    if style == Format.LIST:
        return _numbers(solution, base, " ")
    if style == Format.CHESS:
        return _joined((chess_name(square, n) for square in queens), " ")
    if style == Format.FEN:
        return _joined(_fen_ranks(queens, n), "/")
    if style == Format.BOARD:
        return _as_board(replace(puzzle, weights=()), queens, marks)
    return _as_leetcode(Puzzle(n), queens)


def _as_board(puzzle: Puzzle, queens: Iterable[Square], marks: Mapping[Square, str]) -> list[str]:
    cells = _cells(puzzle, queens, marks, rising="/", falling="\\")
    return [_drawn(cells), *_statements(puzzle, _hidden_blocks(puzzle, cells))]


def _as_leetcode(puzzle: Puzzle, queens: Iterable[Square]) -> list[str]:
    cells = _cells(puzzle, queens, {}, rising="#", falling="#")
    rows = json.dumps(["".join(row) for row in cells])
    return [rows, *_statements(puzzle, _hidden_blocks(puzzle, cells))]


def require_drawable(n: int) -> None:
    if n > MAX_DRAWN:
        raise InputError(f"n={n} is past the limit of {MAX_DRAWN} for drawing: use --format list")


def require_whole(solution: Solution | None, n: int) -> None:
    if solution is not None and len(solution) != n:
        raise InputError(f"a solution of this puzzle has {n} rows, not {len(solution)}")


def _require_columns(solution: Solution, n: int, lowest: int) -> None:
    require_whole(solution, n)
    for row, column in enumerate(solution):
        if not (hasattr(column, "__index__") and lowest <= column < n):
            raise InputError(f"({row},{quoted(column)}) is off the {n}x{n} board")


def _numbers(values: Sequence[int], base: int, separator: str) -> Iterator[str]:
    for start in range(0, len(values), _CHUNK):
        chunk = values[start : start + _CHUNK]
        numbers = tuple([value + 1 for value in chunk] if base else chunk)
        # One format call for the whole chunk is about twice as fast as joining strings.
        text = f"{separator}%d" * len(numbers) % numbers
        yield text if start else text[len(separator) :]


def _joined(words: Iterator[str], separator: str) -> Iterator[str]:
    yield separator.join(islice(words, _CHUNK))
    while chunk := separator.join(islice(words, _CHUNK)):
        yield separator + chunk


def _puzzle_as_list(puzzle: Puzzle, base: int) -> Iterator[str]:
    columns = array("i", [BLANK]) * puzzle.n
    for row, column in puzzle.queens:
        columns[row] = column
    numbers = array("i", (column + 1 for column in columns)) if base else columns
    if len(list(read_entries(numbers, ReadOptions(), is_bare=True))) > 1:
        yield f"n={puzzle.n}\n"  # Or its first number could be a size, or all of them a matrix.
    if list_reading(numbers, ReadOptions()).base != base:
        yield f"base={base}\n"
    if puzzle.n < 3:  # Without brackets, one number would be a size, and two could be a pair.
        yield str(numbers.tolist())
    else:
        yield from _numbers(numbers, 0, " ")
    crowded = [(row, column) for row, column in puzzle.queens if columns[row] != column]
    yield from _statement("queens", [chess_name(square, puzzle.n) for square in crowded])
    yield from _statements(puzzle)


def _fen_ranks(queens: Iterable[Square], n: int) -> Iterator[str]:
    next_row = 0
    for row, squares in groupby(queens, key=itemgetter(0)):
        yield from (str(n) for _ in range(next_row, row))
        rank, next_column = "", 0
        for _, column in squares:
            rank += f"{column - next_column or ''}Q"
            next_column = column + 1
        yield f"{rank}{n - next_column or ''}"
        next_row = row + 1
    yield from (str(n) for _ in range(next_row, n))


def _cells(
    puzzle: Puzzle, queens: Iterable[Square], marks: Mapping[Square, str], rising: str, falling: str
) -> list[list[str]]:
    n = puzzle.n
    require_drawable(n)
    cells = [["."] * n for _ in range(n)]
    for row, column in puzzle.blocks:
        cells[row][column] = "#"
    for symbol, slope, diagonals in ((falling, -1, puzzle.differences), (rising, 1, puzzle.sums)):
        for diagonal in diagonals:
            for row in range(n):
                column = slope * (diagonal - row)
                if 0 <= column < n:
                    cells[row][column] = symbol
    for (row, column), mark in [*((square, "Q") for square in queens), *marks.items()]:
        if not (0 <= row < n and 0 <= column < n):
            raise InputError(f"({row},{column}) is off the {n}x{n} board")
        cells[row][column] = mark
    return cells


def _hidden_blocks(puzzle: Puzzle, cells: list[list[str]]) -> list[Square]:
    """Blocked squares under a queen, a mark or an excluded diagonal."""
    sums, differences = set(puzzle.sums), set(puzzle.differences)
    return [
        (row, column)
        for row, column in puzzle.blocks
        if cells[row][column] != "#" or row + column in sums or row - column in differences
    ]


def _drawn(cells: list[list[str]]) -> str:
    files, ranks = edge_labels(len(cells))
    rows = [files, *cells]
    width = max(max(map(len, row)) for row in rows)
    if width > 1:
        rows = [[cell.rjust(width) for cell in row] for row in rows]
    margin = max(map(len, ranks))
    labelled = zip(["", *ranks], rows, strict=True)
    return "\n".join(f"{rank:>{margin}} {' '.join(row)}" for rank, row in labelled)


def edge_labels(n: int) -> tuple[list[str], list[str]]:
    """The labels of the columns and of the rows, which match the squares' names in messages."""
    return [column_label(c, n) for c in range(n)], [row_label(row, n) for row in range(n)]


def _statements(puzzle: Puzzle, blocks: Sequence[Square] | None = None) -> list[str]:
    """Lines for what the style itself cannot say. `blocks` are those that it does not show."""
    if blocks is None:
        blocks = puzzle.blocks
    lines = _statement("blocked", [chess_name(square, puzzle.n) for square in blocks])
    lines += _statement("sums", puzzle.sums)
    lines += _statement("differences", puzzle.differences)
    if puzzle.rules != CLASSIC:
        lines += _statement("rules", [puzzle.rules])
    for name, groups in ("at_most_one", puzzle.at_most_one), ("exactly_one", puzzle.exactly_one):
        for group in groups:
            lines += _statement(name, [chess_name(square, puzzle.n) for square in group])
    return [*lines, *_grid("regions", puzzle.regions), *_grid("weights", puzzle.weights)]


def _grid(name: str, rows: Sequence[Sequence[object]]) -> list[str]:
    width = max((len(str(cell)) for row in rows for cell in row), default=0)
    margin = "\n" + " " * len(str(len(rows)))
    lines = [margin + "".join(f" {cell:>{width}}" for cell in row) for row in rows]
    return [f"\n{name}:", *lines] if rows else []


def _statement(name: str, values: Sequence[object]) -> list[str]:
    return [f"\n{name}: {' '.join(map(str, values))}"] if values else []
