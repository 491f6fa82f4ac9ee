"""What every parser shares: the options, the limits, a reading and the board that it gives."""

from __future__ import annotations

import os
import reprlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from importlib import import_module
from typing import Any, TypeAlias, TypedDict

from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError, require_one_of

PuzzleLike: TypeAlias = Puzzle | int | str | os.PathLike[str] | Mapping[str, Any] | Sequence[Any]
"""A puzzle, a size, a notation, a file, a puzzle object, a list by row or a list of grid rows."""

MAX_BYTES = 64 << 20
"""The longest text, apart from one list by row, which is streamed."""
MAX_PICTURE_BYTES = 30_000_000
MAX_SQUARES = 4_000_000
"""The most queens and blocked squares in a puzzle, and the most lines in a text."""
MAX_BOARDS = 400_000
MAX_GRID_CHARACTERS = 16_000_000
BLANK = -1
"""The column of a row that has no queen."""
NUMPY_ROWS = 200_000
"""From this length on, NumPy repays its import."""
EITHER = 2
"""In place of a base: the numbers fit both."""
quoted = reprlib.repr
"""The user's value, short and on one line."""


class Ambiguous(InputError):
    """The text has more than one reading."""


class PastLimit(InputError):
    """The text is too large, so no other reading of it is tried."""


class Notation(StrEnum):
    """How a board is written."""

    SIZE = auto()
    LIST = auto()
    SQUARES = auto()
    GRID = auto()
    FEN = auto()
    OBJECT = auto()
    LITERALS = auto()
    STATEMENT = auto()


class Choices(TypedDict, total=False):
    """The keywords that decide what a text leaves open."""

    n: int | None
    """The size, for chess squares and pairs."""
    base: int | None
    """Whether numbers count from 0 or 1."""
    by_column: bool
    """Read a list as each column's row."""
    mark: str | None
    """What a grid's only marker, such as X, means: "queen" or "blocked"."""
    diagonals: int | None
    """Keep this many of a CSPLib file's diagonals."""
    rules: str | None
    """Those of a puzzle that names none, such as "toroidal"."""


@dataclass(frozen=True)
class ReadOptions:
    n: int | None = None
    base: int | None = None
    by_column: bool = False
    mark: str | None = None
    diagonals: int | None = None
    rules: str | None = None
    checking: bool = False
    """Whether an answer is expected, rather than a puzzle."""
    puzzle: Puzzle | None = None
    """The puzzle that is answered, which gives a SAT solver's variables their squares."""
    is_value: bool = False
    """Whether the source is a Python value, whose numbers count from 0 unless they cannot."""

    def __post_init__(self) -> None:
        if self.n is not None:
            Puzzle(self.n)  # This refuses a size that no board has.
        if self.base not in (None, 0, 1):
            raise InputError(f"the base must be 0 or 1, not {quoted(self.base)}")
        if self.mark is not None:
            require_one_of("mark", self.mark, ("queen", "blocked"))

    def sized(self, n: int) -> ReadOptions:
        """These options for a board that turns out to be n by n."""
        if self.n not in (None, n):
            raise InputError(f"this board is {n}x{n}, but the size given is {self.n}")
        return self if self.n == n else replace(self, n=n)


@dataclass(frozen=True, slots=True)
class ParsedBoard:
    """A puzzle and, from a list by row or a result, further queens as each row's column."""

    puzzle: Puzzle
    columns: Sequence[int] | None = None
    line: int | None = None

    @property
    def has_queen(self) -> bool:
        if self.puzzle.queens:
            return True
        if not self.columns:
            return False
        _, highest = extremes(self.columns)
        return highest >= 0

    @property
    def is_whole(self) -> bool:
        """Whether `columns` has a queen in every row."""
        if self.columns is None:
            return False
        lowest, _ = extremes(self.columns)
        return lowest >= 0

    def as_puzzle(self) -> Puzzle:
        if self.columns is None:
            return self.puzzle
        if len(self.columns) > MAX_SQUARES:
            blanks = 0 if self.is_whole else self.columns.count(BLANK)
            refuse_too_many(len(self.columns) - blanks)
        return self.puzzle.adding(square for square in enumerate(self.columns) if square[1] >= 0)


@dataclass(slots=True)
class Reading:
    """One way to read some lines. Its board is made once the whole text has settled the base."""

    notation: Notation
    n: int
    queens: int
    """How many it is written with, repeats included."""
    in_base: Callable[[int], ParsedBoard]
    """Makes the board, given what its numbers count from."""
    base: int | None = None
    """0, 1 or EITHER, as its numbers show. None if it has no numbers that could count from 1."""
    is_certain: bool = False
    """Whether blanks or a whole board show the base, and not one number that could be a slip."""
    description: str = ""
    """This reading in words, with what chooses it, for when there is another."""
    line: int = 0
    """The number of the line on which it starts."""
    zeros_may_be_queens: bool = False
    """Whether it counts from 1 only because its repeated zeros were taken for blanks."""

    @classmethod
    def of(cls, notation: Notation, puzzle: Puzzle, description: str = "") -> Reading:
        board = ParsedBoard(puzzle)
        return cls(
            notation, puzzle.n, len(puzzle.queens), lambda base: board, description=description
        )

    def board(self, base: int) -> ParsedBoard:
        with located(f"line {self.line}"):
            return replace(self.in_base(base), line=self.line or None)

    @property
    def is_full(self) -> bool:
        """Whether it has as many queens as a solution, and is larger than a stray symbol."""
        return self.n > 1 and self.queens >= self.n


def one_of(boards: Sequence[ParsedBoard]) -> ParsedBoard:
    """The only board. Several are refused."""
    if len(boards) > 1:
        place = f"line {boards[1].line}: " if boards[1].line else ""
        raise InputError(f"{place}here are {len(boards):,} boards; give one at a time")
    return boards[0]


def extremes(numbers: Sequence[int]) -> tuple[int, int]:
    """The least and the greatest."""
    if len(numbers) < NUMPY_ROWS:
        return min(numbers), max(numbers)
    return int(as_numpy(numbers).min()), int(as_numpy(numbers).max())


def as_numpy(numbers: Sequence[int]) -> Any:
    return import_module("numpy").asarray(numbers)


def refuse_too_many(number: int, things: str = "squares") -> None:
    if number > MAX_SQUARES:
        raise InputError(f"{number:,} {things} are past a puzzle's limit of {MAX_SQUARES:,}")


def refuse_too_large_grid(characters: int) -> None:
    if characters > MAX_GRID_CHARACTERS:
        raise InputError(f"a grid may have at most {MAX_GRID_CHARACTERS:,} characters")


def refuse_too_many_boards(number: int) -> None:
    if number > MAX_BOARDS:
        raise PastLimit(f"here are more boards than the limit of {MAX_BOARDS:,}")


def name_of(path: str | os.PathLike[str]) -> str:
    """A file's name as errors give it."""
    name = os.fspath(path)
    if name == "-":
        return "standard input"
    return name if name.isprintable() else repr(name)


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put the place, a file or a line, before errors. An inner line number is kept instead."""
    try:
        yield
    except InputError as error:
        if place.startswith("line ") and str(error).startswith("line "):
            raise
        joint = ", " if str(error).startswith("line ") else ": "
        raise type(error)(f"{place}{joint}{error}") from None
