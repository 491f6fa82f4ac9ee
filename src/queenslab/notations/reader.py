"""Puzzles from text, files and Python values."""

import os
import re
from array import array
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Unpack

from queenslab.core.puzzle import Puzzle, Square
from queenslab.errors import InputError
from queenslab.notations.files import content_of
from queenslab.notations.options import board_of, board_of_value
from queenslab.notations.page import lay_out
from queenslab.notations.parsed import (
    Choices,
    ParsedBoard,
    PuzzleLike,
    ReadOptions,
    located,
    name_of,
    one_of,
    quoted,
)
from queenslab.notations.roles import classified_line
from queenslab.notations.scanner import whole_number
from queenslab.notations.weights import weights_on
from queenslab.notations.whole_text import boards_on, parse_boards

_LONGEST_PATH = 4096


def parse_puzzle(text: str, **choices: Unpack[Choices]) -> Puzzle:
    """The puzzle in a text, in any notation.

    >>> parse_puzzle("b4 d5", n=8).queens
    ((3, 3), (4, 1))
    """
    return one_of(parse_boards(text, ReadOptions(**choices))).as_puzzle()


def read_puzzle(path: str | os.PathLike[str], **choices: Unpack[Choices]) -> Puzzle:
    """The puzzle in a file of text or a picture, or on standard input for "-"."""
    return _in_file(path, ReadOptions(**choices))[0].as_puzzle()


def read_weights(path: str | os.PathLike[str], puzzle: Puzzle) -> Puzzle:
    """The puzzle, with the weights in this file."""
    with located(name_of(path)):
        content = content_of(path)
        if isinstance(content, Puzzle):
            raise InputError("weights are not read from a picture; give them as text or CSV")
        weights = weights_on(lay_out(content.text), puzzle.n)
        return puzzle.joined(Puzzle(puzzle.n, weights=weights))


def as_answers(
    source: PuzzleLike,
    puzzle: Puzzle | None = None,
    is_path: bool = False,
    **choices: Unpack[Choices],
) -> list[ParsedBoard]:
    """As `as_puzzle`, for boards to be checked against `puzzle`: a list by row stays an array."""
    options = ReadOptions(**choices, checking=True, puzzle=puzzle)
    options = replace(options, n=puzzle.n if puzzle else options.n, diagonals=None)
    return _in_file(str(source), options) if is_path else boards_in(source, options)


def _in_file(path: str | os.PathLike[str], options: ReadOptions) -> list[ParsedBoard]:
    with located(name_of(path)):
        content = content_of(path)
        if isinstance(content, Puzzle):
            return [board_of(content, options)]
        boards = parse_boards(content.text, options, content.lifted)
        return boards if options.checking else [one_of(boards)]


def boards_in(source: PuzzleLike, options: ReadOptions) -> list[ParsedBoard]:
    """The boards in a file, a text or a Python value."""
    if isinstance(source, os.PathLike) or (isinstance(source, str) and _names_file(source)):
        return _in_file(source, options)
    if isinstance(source, str):
        return parse_boards(source, options)
    value = _plain(source)
    if isinstance(value, Puzzle | int):
        return [board_of_value(value, options)]
    if not isinstance(value, dict | list | tuple | array):
        raise InputError(f"{quoted(value)} is not a puzzle, a size, a text, a path or a list")
    line = classified_line(0, "", [list(value) if isinstance(value, tuple) else value])
    try:
        return boards_on([line], replace(options, is_value=True))
    except InputError as error:
        raise InputError(str(error).removeprefix("line 0: ")) from None


def _plain(value: Any) -> Any:
    """In Python's own types, whatever kinds of number, sequence and mapping it is made of."""
    if isinstance(value, int | str | bytes | array):
        return value
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, Sequence):
        items = [_plain(each) for each in value]
        return tuple(items) if isinstance(value, tuple) else items
    return value.tolist() if hasattr(value, "tolist") else value


def _names_file(text: str) -> bool:
    if "\n" in text or len(text) > _LONGEST_PATH or whole_number(text.strip()) is not None:
        return False
    stem, suffix = os.path.splitext(text)
    has_extension = stem.strip(".") != "" and len(suffix) > 3 and suffix[1:].isalpha()
    could_end_a_grid = suffix.lower().strip(".qx") == ""
    return os.path.isfile(text) or (has_extension and not could_end_a_grid)


def parse_squares(
    text: str, n: int, base: int | None = None, by_column: bool = False
) -> tuple[Square, ...]:
    """The squares of an n by n board that a text names, or on which it has queens.

    >>> parse_squares("(0,1) (4,2)", 6)
    ((0, 1), (4, 2))
    """
    if not text.strip():
        return ()
    if re.fullmatch(r"\s*+(?:n\s*+=\s*+)?\d{1,40}\s*+", text):
        raise InputError(f"{quoted(text.strip())} is not a square; write b4, or a pair like (3,3)")
    try:
        puzzle = parse_puzzle(text, n=n, base=base, by_column=by_column)
    except InputError as error:
        if "\n" in text:
            raise
        raise InputError(str(error).removeprefix("line 1: ")) from None
    if puzzle != Puzzle(n, puzzle.queens):
        raise InputError("only squares go here; give a board with blocked squares as the puzzle")
    return puzzle.queens
