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
        stream.write(f"{', ' if index else ''}{json.dumps(key)}: ")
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
    n = puzzle.n
    if base not in (0, 1):
        raise InputError(f"the base must be 0 or 1, not {quoted(base)}")
    require_whole(solution, n)
    if style == Format.LIST:
        return _puzzle_as_list(puzzle, base) if solution is None else _numbers(solution, base, " ")
    queens = puzzle.queens if solution is None else enumerate(solution)
    if style == Format.CHESS and solution is None:
        names = [chess_name(square, n) for square in queens]
        return [f"n={n}", *(["\n", " ".join(names)] if names else []), *_rules(puzzle)]
    if style == Format.CHESS:
        return _joined((chess_name(square, n) for square in queens), " ")
    if style == Format.FEN:
        ranks = _joined(_fen_ranks(queens, n), "/")
        return [*ranks, *_rules(puzzle)] if solution is None else ranks
    require_one_of("format", style, Format)
    require_drawable(n)
    if style == Format.BOARD:
        cells = _cells(puzzle, queens, marks, rising="/", falling="\\")
        shown = puzzle if solution is None else replace(puzzle, weights=())
        return [_drawn(cells), *_rules(shown, _hidden_blocks(puzzle, cells))]
    shown = puzzle if solution is None else Puzzle(n)
    cells = _cells(shown, queens, {}, rising="#", falling="#")
    rows = json.dumps(["".join(row) for row in cells])
    return [rows, *_rules(shown, _hidden_blocks(shown, cells))]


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
    # A lone number would be a size, and two could be a pair.
    yield from [str(numbers.tolist())] if puzzle.n < 3 else _numbers(numbers, 0, " ")
    crowded = [(row, column) for row, column in puzzle.queens if columns[row] != column]
    yield from _statement("queens", [chess_name(square, puzzle.n) for square in crowded])
    yield from _rules(puzzle)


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
    cells = [["."] * n for _ in range(n)]
    for row, column in puzzle.blocks:
        cells[row][column] = "#"
    for symbol, slope, diagonals in ((falling, -1, puzzle.differences), (rising, 1, puzzle.sums)):
        for diagonal in diagonals:
            for row in range(n):
                if 0 <= (column := slope * (diagonal - row)) < n:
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


def _rules(puzzle: Puzzle, blocks: Sequence[Square] | None = None) -> list[str]:
    """Lines for what the style itself cannot say."""
    blocks = puzzle.blocks if blocks is None else blocks
    return [
        *_statement("blocked", [chess_name(square, puzzle.n) for square in blocks]),
        *_statement("sums", puzzle.sums),
        *_statement("differences", puzzle.differences),
        *_statement("rules", [puzzle.rules] * (puzzle.rules != CLASSIC)),
        *(
            f"\n{kind}: {' '.join(chess_name(square, puzzle.n) for square in group)}"
            for kind in ("at_most_one", "exactly_one")
            for group in getattr(puzzle, kind)
        ),
        *_grid("regions", puzzle.regions),
        *_grid("weights", puzzle.weights),
    ]


def _grid(name: str, rows: Sequence[Sequence[object]]) -> list[str]:
    width = max((len(str(cell)) for row in rows for cell in row), default=0)
    margin = "\n" + " " * len(str(len(rows)))
    lines = [margin + "".join(f" {cell:>{width}}" for cell in row) for row in rows]
    return [f"\n{name}:", *lines] if rows else []


def _statement(name: str, values: Sequence[object]) -> list[str]:
    return [f"\n{name}: {' '.join(map(str, values))}"] if values else []
