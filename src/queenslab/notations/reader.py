"""Puzzles from text, files and Python values."""

import os
import re
import warnings
from array import array
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

from queenslab.core.puzzle import Puzzle, Square
from queenslab.errors import InputError
from queenslab.notations.bases import in_one_base
from queenslab.notations.files import load_boards
from queenslab.notations.parsed import ParsedBoard, ReadOptions, extremes, one_of, quoted
from queenslab.notations.recognise import SIZE
from queenslab.notations.statements import parse_boards
from queenslab.notations.values import boards_of_value

PuzzleLike: TypeAlias = Puzzle | int | str | os.PathLike[str] | Mapping[str, Any] | Sequence[Any]
"""A puzzle, a size, a notation, a file, a puzzle object, a list by row or a list of grid rows."""


def parse_puzzle(
    text: str,
    *,
    n: int | None = None,
    base: int | None = None,
    by_column: bool = False,
    diagonals: int | None = None,
) -> Puzzle:
    """The puzzle in a text, in any notation.

    `n` is the size, for chess squares and pairs. `base` settles numbers that do not reveal theirs.
    `by_column` reads a list as each column's row. `diagonals` keeps that many of a CSPLib file's.

    >>> parse_puzzle("b4 d5", n=8).queens
    ((3, 3), (4, 1))
    """
    return _puzzle_of(parse_boards(text, ReadOptions(n, base, by_column, diagonals)))


def read_puzzle(
    path: str | os.PathLike[str],
    *,
    n: int | None = None,
    base: int | None = None,
    by_column: bool = False,
    diagonals: int | None = None,
) -> Puzzle:
    """The puzzle in a file, or on standard input for "-". Options are as in `parse_puzzle`."""
    return _puzzle_of(load_boards(path, ReadOptions(n, base, by_column, diagonals)))


def as_puzzle(
    source: PuzzleLike,
    *,
    n: int | None = None,
    base: int | None = None,
    by_column: bool = False,
    diagonals: int | None = None,
) -> Puzzle:
    """The puzzle that a Python value stands for. Options are as in `parse_puzzle`.

    >>> as_puzzle([1, None, None, None]).queens
    ((0, 1),)
    """
    return _puzzle_of(_as_boards(source, ReadOptions(n, base, by_column, diagonals)))


def as_answers(
    source: PuzzleLike,
    puzzle: Puzzle | None = None,
    *,
    n: int | None = None,
    base: int | None = None,
    by_column: bool = False,
    is_path: bool = False,
) -> list[ParsedBoard]:
    """As `as_puzzle`, for boards to be checked against `puzzle`: a list by row stays an array."""
    n = puzzle.n if puzzle else n
    reading = ReadOptions(n, base, by_column, base_is_firm=True, checking=True, puzzle=puzzle)
    return _noted(load_boards(str(source), reading) if is_path else _as_boards(source, reading))


def _puzzle_of(boards: list[ParsedBoard]) -> Puzzle:
    return _noted([one_of(boards)])[0].as_puzzle()


def _noted(boards: list[ParsedBoard]) -> list[ParsedBoard]:
    """Say how the text was read. A second reading that fits only some of its boards is none."""
    if all(board.note for board in boards):
        warnings.warn(str(boards[0].note), stacklevel=4)
    return boards


def _as_boards(source: PuzzleLike, reading: ReadOptions) -> list[ParsedBoard]:
    if isinstance(source, os.PathLike) or (isinstance(source, str) and _names_file(source)):
        return load_boards(source, reading)
    if isinstance(source, str):
        return parse_boards(source, reading)
    value: Any = source
    if hasattr(value, "tolist") and not isinstance(value, array):
        value = value.tolist()
    if isinstance(value, Puzzle | int):
        puzzle = value if isinstance(value, Puzzle) else Puzzle(value)
        reading.sized(puzzle.n)
        return [ParsedBoard(puzzle)]
    if isinstance(value, bytes) or not isinstance(value, Mapping | Sequence):
        raise InputError(f"{quoted(value)} is not a puzzle, a size, a text, a path or a list")
    # Python counts from 0, and zeros in an answer are queens that share a column.
    is_firm = reading.base is not None or (
        reading.checking and isinstance(value, Sequence) and not _counts_from_one(value)
    )
    reading = replace(reading, base=reading.base or 0, base_is_firm=is_firm, is_value=True)
    value = dict(value) if isinstance(value, Mapping) else value
    return in_one_base(boards_of_value(value, reading), reading)


def _counts_from_one(values: Sequence[Any]) -> bool:
    if isinstance(values, array):
        return bool(values) and extremes(values)[1] == len(values)
    boards = [list(item.values()) if isinstance(item, dict) else item for item in values]
    lists = [values, *(x for x in boards if isinstance(x, list | tuple) and len(x) > 3)]
    return any(type(entry) is int and entry == len(each) for each in lists for entry in each)


def _names_file(text: str) -> bool:
    if "\n" in text or len(text) > 4096 or SIZE.fullmatch(text):
        return False
    stem, suffix = os.path.splitext(text)
    is_file_name = stem.strip(".") != "" and len(suffix) > 3 and suffix[1:].isalpha()
    return os.path.isfile(text) or (is_file_name and suffix.lower().strip(".qx") != "")


def parse_squares(
    text: str, n: int, *, base: int | None = None, by_column: bool = False
) -> tuple[Square, ...]:
    """The squares of an n by n board that a text names, or on which it has queens.

    >>> parse_squares("(0,1) (4,2)", 6)
    ((0, 1), (4, 2))
    """
    if not text.strip():
        return ()
    if re.fullmatch(r"\s*+(?:n\s*+=\s*+)?\d{1,40}\s*+", text):
        raise InputError(
            f"{quoted(text.strip())} is not a square; write b4, or a pair such as (3,3)"
        )
    try:
        puzzle = parse_puzzle(text, n=n, base=base, by_column=by_column)
    except InputError as error:
        if "\n" in text:
            raise
        raise InputError(str(error).removeprefix("line 1: ")) from None
    if puzzle.blocks or puzzle.sums or puzzle.differences:
        raise InputError("only squares go here; give a board with blocked squares as the puzzle")
    return puzzle.queens
