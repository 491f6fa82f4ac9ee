"""What every notation's reader shares: the options, the limits and the board that it returns."""

from __future__ import annotations

import reprlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple

from queenslab.errors import InputError
from queenslab.puzzle import Puzzle

MAX_BYTES = 64 << 20
"""The longest text, apart from one list by row, which is streamed."""
MAX_SQUARES = 4_000_000
"""The most queens and blocked squares in a puzzle, and the most lines in a text."""
BLANK = -1
"""The column of a row that has no queen."""
NUMPY_ROWS = 200_000
"""From this length on, NumPy repays its import."""


class Line(NamedTuple):
    number: int
    text: str

    def error(self, cause: str) -> InputError:
        return InputError(f"line {self.number}: {cause}")


@dataclass(frozen=True)
class ReadOptions:
    """How to read what the text itself leaves open."""

    n: int | None = None
    base: int | None = None
    by_column: bool = False
    diagonals: int | None = None
    base_is_firm: bool = False
    """Whether `base` overrules the numbers. `--base` may be meant for the output alone."""
    checking: bool = False
    """Whether an answer is expected, rather than a puzzle."""
    lifted: Sequence[int] | None = None
    """A huge list that was streamed out of the text, leaving `[]` in its place."""

    def __post_init__(self) -> None:
        if self.n is not None:
            Puzzle(self.n)
        if self.base not in (None, 0, 1):
            raise InputError(f"the base must be 0 or 1, not {quoted(self.base)}")

    def sized(self, n: int) -> ReadOptions:
        """These options for a board that turns out to be n by n."""
        sized = replace(self, n=n)
        if self.n not in (None, n):
            raise InputError(f"this board is {n}x{n}, but the size given is {self.n}")
        return sized


@dataclass(frozen=True)
class ParsedBoard:
    """A puzzle and, from a list by row or a result, further queens as each row's column."""

    puzzle: Puzzle
    columns: Sequence[int] | None = None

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
