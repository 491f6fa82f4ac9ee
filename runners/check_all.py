"""Checking many boards, with a count of their puzzle to tell how many are missing."""

from typing import Unpack

from queenslab.checking.many_boards import Checks, check_boards
from queenslab.core.puzzle import Puzzle
from queenslab.errors import UnsupportedError
from queenslab.notations import Choices, PuzzleLike, as_answers, as_puzzle
from queenslab.runners.solving import count

_COUNTING_SECONDS = 3.0


def check_all(
    boards: PuzzleLike, puzzle: PuzzleLike | None = None, **choices: Unpack[Choices]
) -> Checks:
    """As `check`, for a text, a file or a list that holds any number of boards.

    >>> found = check_all([[1, 3, 0, 2], [1, 3, 0, 2]])
    >>> found.valid, found.boards[1].repeats, found.missing
    (True, 0, 1)
    """
    rules = None if puzzle is None else as_puzzle(puzzle, **choices)
    return check_boards(as_answers(boards, rules, **choices), rules, quick_count)


def quick_count(puzzle: Puzzle) -> int | None:
    try:
        return count(puzzle, time_limit=_COUNTING_SECONDS).count
    except UnsupportedError:
        return None
