"""What every notation's reader shares: the options, the limits and the board that it returns."""

from __future__ import annotations

import reprlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError

MAX_BYTES = 64 << 20
"""The longest text, apart from one list by row, which is streamed."""
MAX_SQUARES = 4_000_000
"""The most queens and blocked squares in a puzzle, and the most lines in a text."""
MAX_BOARDS = 400_000
GLANCE = 2000
"""How many characters of a line are enough to tell its notation."""
BLANK = -1
"""The column of a row that has no queen."""
NUMPY_ROWS = 200_000
"""From this length on, NumPy repays its import."""


class Line(NamedTuple):
    number: int
    text: str

    def error(self, cause: str) -> InputError:
        return InputError(f"line {self.number}: {cause}")


class Header(NamedTuple):
    """What a line such as `row,col` says about the pairs below it."""

    column_first: bool = False
    from_bottom: bool = False
    places: tuple[int, ...] = (0, 1)
    """Which of a line's cells hold the pair."""
    width: int = 2


@dataclass(frozen=True)
class ReadOptions:
    """How to read what the text itself leaves open."""

    n: int | None = None
    base: int | None = None
    by_column: bool = False
    diagonals: int | None = None
    base_is_firm: bool = False
    is_value: bool = field(default=False, kw_only=True)
    """Whether `base` overrules the numbers. `--base` may be meant for the output alone."""
    checking: bool = False
    """Whether an answer is expected, rather than a puzzle."""
    lifted: Sequence[int] | None = None
    """A huge list that was streamed out of the text, leaving `[]` in its place."""
    header: Header | None = None
    puzzle: Puzzle | None = None
    """The puzzle that is answered, which gives a SAT solver's variables their squares."""

    def __post_init__(self) -> None:
        if self.n is not None:
            Puzzle(self.n)
        if self.base not in (None, 0, 1):
            raise InputError(f"the base must be 0 or 1, not {quoted(self.base)}")

    def sized(self, n: int) -> ReadOptions:
        """These options for a board that turns out to be n by n."""
        if self.n == n:
            return self
        sized = replace(self, n=n)
        if self.n is not None:
            raise InputError(f"this board is {n}x{n}, but the size given is {self.n}")
        return sized


class OpenBase(NamedTuple):
    """Numbers that do not show their base."""

    read: Callable[[int], ParsedBoard]
    subject: str
    """How a message starts, before "from 0 or from 1"."""
    advice: str = ""


@dataclass(frozen=True, slots=True)
class ParsedBoard:
    """A puzzle and, from a list by row or a result, further queens as each row's column."""

    puzzle: Puzzle
    columns: Sequence[int] | None = None
    notation: Literal["size", "grid", "list", "squares", "FEN", "literals", "object"] = "object"
    line: int | None = None
    base: int | OpenBase | None = None
    """What its numbers show. None if it has none, or if the base was stated."""
    named: int | None = None
    """How many chess squares or pairs it was written with, repeats included."""
    note: str | None = None
    """How it was read, where the user may have meant something else."""

    @property
    def has_queen(self) -> bool:
        return bool(self.puzzle.queens or (self.columns and extremes(self.columns)[1] >= 0))

    @property
    def is_full(self) -> bool:
        """Whether it has as many queens as a solution, and is larger than a stray symbol."""
        return self.puzzle.n > 1 and (self.is_whole or len(self.puzzle.queens) >= self.puzzle.n)

    @property
    def is_whole(self) -> bool:
        """Whether `columns` has a queen in every row."""
        return self.columns is not None and extremes(self.columns)[0] >= 0

    def as_puzzle(self) -> Puzzle:
        if self.columns is None:
            return self.puzzle
        if len(self.columns) > MAX_SQUARES:
            refuse_too_many(len(self.columns) - (0 if self.is_whole else self.columns.count(BLANK)))
        return self.puzzle.adding(square for square in enumerate(self.columns) if square[1] >= 0)


def one_of(boards: Sequence[ParsedBoard]) -> ParsedBoard:
    if len(boards) > 1:
        place = f"line {boards[1].line}: " if boards[1].line else ""
        raise InputError(f"{place}here are {len(boards):,} boards; give one at a time")
    return boards[0]


def extremes(numbers: Sequence[int]) -> tuple[int, int]:
    if len(numbers) < NUMPY_ROWS:
        return min(numbers), max(numbers)
    import numpy as np

    view = np.asarray(numbers)
    return int(view.min()), int(view.max())


def refuse_too_many(number: int, things: str = "squares") -> None:
    if number > MAX_SQUARES:
        raise InputError(f"{number:,} {things} are past a puzzle's limit of {MAX_SQUARES:,}")


def quoted(value: object) -> str:
    """The user's value, short and on one line."""
    return reprlib.repr(value)


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put the place, a file or a line, before errors. An inner line number is kept instead."""
    try:
        yield
    except InputError as error:
        if place.startswith("line ") and str(error).startswith("line "):
            raise
        joint = ", " if str(error).startswith("line ") else ": "
        raise InputError(f"{place}{joint}{error}") from None
