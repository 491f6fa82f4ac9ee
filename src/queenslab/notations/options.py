"""Applies the options to a board: its rules, and the size that it must have."""

from dataclasses import replace

from queenslab.core.puzzle import CLASSIC, Puzzle
from queenslab.errors import InputError
from queenslab.notations.parsed import ParsedBoard, ReadOptions

NO_DIAGONALS = "--diagonals is for CSPLib diagonals files, and this is not one"


def board_of_value(value: Puzzle | int, options: ReadOptions) -> ParsedBoard:
    """The board for a puzzle or a size that is given in Python. `diagonals` is ignored."""
    puzzle = value if isinstance(value, Puzzle) else Puzzle(value)
    return board_of(puzzle, replace(options, diagonals=None))


def board_of(puzzle: Puzzle, options: ReadOptions) -> ParsedBoard:
    """The board for a puzzle that is no text. The options may give its rules, and must fit it."""
    if options.diagonals is not None:
        raise InputError(NO_DIAGONALS)
    return with_rules(ParsedBoard(puzzle), options.sized(puzzle.n).rules)


def with_rules(board: ParsedBoard, *stated: str | None) -> ParsedBoard:
    """The board under the rules that `--rules` and lines state. All must agree with its own."""
    names = set(filter(None, stated))
    if not names:
        return board
    if board.puzzle.rules != CLASSIC:
        names.add(board.puzzle.rules)
    if len(names) > 1:
        raise InputError(f"the rules are given twice, as {' and as '.join(sorted(names))}")
    return replace(board, puzzle=replace(board.puzzle, rules=names.pop()))
