"""Whatever a caller may give as a puzzle. A size or a `Puzzle` is taken without the reader."""

from typing import Unpack

from queenslab.core.puzzle import Puzzle
from queenslab.notations.options import board_of_value
from queenslab.notations.parsed import Choices, PuzzleLike, ReadOptions, one_of


def as_puzzle(source: PuzzleLike, **choices: Unpack[Choices]) -> Puzzle:
    """The puzzle that a Python value stands for.

    >>> as_puzzle([1, None, None, None]).queens
    ((0, 1),)
    """
    if isinstance(source, Puzzle) and not any(choices.values()):
        return source
    options = ReadOptions(**choices)
    if isinstance(source, Puzzle | int):
        return board_of_value(source, options).puzzle
    from queenslab.notations.reader import boards_in

    return one_of(boards_in(source, options)).as_puzzle()
