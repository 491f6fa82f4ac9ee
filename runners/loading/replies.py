"""What a program said, and how the boards that it returns are read. printed.py reads its text."""

import operator
import re
import reprlib
from collections.abc import Callable, Iterable, Mapping, Set, Sized
from contextlib import AbstractContextManager, nullcontext, suppress
from enum import Enum
from typing import Any, NamedTuple

from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError, UnsupportedError, WrongAnswerError

MAX_PRINTED = 64 << 20
"""Bytes of a program's output that are read."""


class NotUnderstood(UnsupportedError):
    """No rule says what the program meant. That is never a wrong answer."""

    def __init__(self, message: str, printed: str = "") -> None:
        super().__init__(message)
        self.printed = printed


class PrintsTooMuch(NotUnderstood):
    def __init__(self, printed: str) -> None:
        super().__init__(f"it prints more than {MAX_PRINTED >> 20} MiB", printed)


class Wanted(Enum):
    """What a task needs of a program."""

    ONE = "a board"
    ALL = "all of the boards"
    TOTAL = "a count"


class Reply(NamedTuple):
    boards: Iterable[Any] = ()
    """Each as the program gave it. They are in a list, if there is a total."""
    is_all: bool = True
    """False for a single board, which does not say that there is no other."""
    total: int | None = None
    """As the program states it."""
    is_silent: bool = False
    """Whether it gave nothing, not even words that say that there is no solution."""
    gave_up: bool = False
    printed: str = ""


def returned_boards(value: Iterable[Any], n: int) -> Reply:
    """A value is one board if it can be read as one, and otherwise a collection of them."""
    if isinstance(value, Sized) and len(value) == n:
        with suppress(InputError):
            if _queens_in(value, n):
                return Reply([value], is_all=n == 1)
            if n > 1:  # An empty board is how many programs say that there is no solution.
                return Reply()
    if isinstance(value, Mapping) and value:
        raise NotUnderstood(f"it returns {reprlib.repr(value)}, which is no board for n={n}")
    return Reply(value)


def columns_of(
    board: Any, n: int, reading: Callable[[], AbstractContextManager[None]] = nullcontext
) -> list[int]:
    """A copy of a board, which may break the rules. Other notations are read within `reading`."""
    with suppress(TypeError):
        columns = as_columns(board)
        counts_from_one = len(columns) == n and max(columns) == n and 0 not in columns
        return [column - 1 for column in columns] if counts_from_one else columns
    with suppress(InputError), reading():
        queens = _queens_in(board, n)
        if len(queens) >= n:
            return one_in_each_row(queens, n)
    with suppress(InputError), reading():
        # It may be a whole board of another size, such as one that is left from an earlier call.
        other = _parsed(board, n=None)
        if len(other.queens) == other.n:
            return one_in_each_row(other.queens, other.n)
    raise NotUnderstood(f"it gives {reprlib.repr(board)}, which is no whole board for n={n}")


def as_columns(board: Any) -> list[int]:
    with suppress(TypeError):
        if not isinstance(board, Mapping | Set | str | bytes):
            return [operator.index(column) for column in board]
    raise TypeError(f"a solution must be a list of column numbers, not {reprlib.repr(board)}")


def one_in_each_row(queens: Iterable[tuple[int, int]], n: int) -> list[int]:
    queens = sorted(queens)
    if [row for row, _ in queens] != list(range(n)):
        raise WrongAnswerError(f"a board has not one queen in each row: {reprlib.repr(queens)}")
    return [column for _, column in queens]


def _queens_in(board: Any, n: int) -> tuple[tuple[int, int], ...]:
    if isinstance(board, Puzzle):
        return board.queens
    with suppress(TypeError):
        columns = as_columns(board)
        if all(column < 0 for column in columns):  # Such as [-1, -1, -1], an empty board.
            return ()
        return tuple(enumerate(columns))
    return _parsed(board, n).queens


def _parsed(board: Any, n: int | None) -> Puzzle:
    from queenslab.notations import parse_puzzle

    if isinstance(board, Set) and not all(isinstance(each, tuple) for each in board):
        raise InputError("a set of numbers has no order")
    if isinstance(board, str):
        text = board
    elif hasattr(board, "tolist"):  # Such as NumPy's arrays.
        text = repr(board.tolist())
    else:
        text = repr(board)
    # The reader finds two readings of [[0, 0]], but a board of one square has only one pair.
    if n == 1 and re.fullmatch(r"\W*([01])\W+\1\W*", text):
        return Puzzle(1, [(0, 0)])
    return parse_puzzle(text, n=n, mark="queen")
