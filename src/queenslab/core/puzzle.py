"""The one puzzle type. Squares are (row, column), counted from 0 with row 0 on top."""

from __future__ import annotations

import json
import operator
import reprlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from queenslab._util.codec import digest_of
from queenslab._util.text import counted, picture, short_repr
from queenslab.errors import InputError

Square = tuple[int, int]
Solution = Sequence[int]
"""Each row's column."""
Columns = tuple[int, ...]
"""The same as a tuple, which may be a solution or not."""

MAX_SIZE = 100_000_000


@dataclass(frozen=True, init=False)
class Puzzle:
    """An n by n board with given queens, blocked squares and excluded diagonals.

    `sums` excludes the diagonals with that row + column, `differences` those with that
    row - column. Givens may attack each other: such a puzzle is well formed, and impossible.
    """

    n: int
    queens: tuple[Square, ...]
    blocks: tuple[Square, ...]
    sums: tuple[int, ...]
    differences: tuple[int, ...]

    __repr__ = short_repr

    def __init__(
        self,
        n: int,
        queens: Iterable[Sequence[int]] = (),
        blocks: Iterable[Sequence[int]] = (),
        sums: Iterable[int] = (),
        differences: Iterable[int] = (),
    ) -> None:
        n = _whole_number(n, "the board size")
        if not 1 <= n <= MAX_SIZE:
            shown = n if abs(n) < 10**18 else "a number that long"
            raise InputError(f"the board size must be from 1 to {MAX_SIZE:,}, not {shown}")
        fields = {
            "n": n,
            "queens": _squares(queens, n, "queens"),
            "blocks": _squares(blocks, n, "blocks"),
            "sums": _diagonals(sums, range(2 * n - 1), "sums"),
            "differences": _diagonals(differences, range(1 - n, n), "differences"),
        }
        for name, value in fields.items():
            object.__setattr__(self, name, value)

    @property
    def is_empty(self) -> bool:
        """Whether this is the plain N-queens problem."""
        return not (self.queens or self.blocks or self.sums or self.differences)

    def adding(
        self, queens: Iterable[Sequence[int]] = (), blocks: Iterable[Sequence[int]] = ()
    ) -> Puzzle:
        """This puzzle with more queens or blocked squares."""
        return Puzzle(
            self.n, (*self.queens, *queens), (*self.blocks, *blocks), self.sums, self.differences
        )

    def to_json(self) -> dict[str, Any]:
        """The puzzle object, as plain lists and numbers."""
        return {
            "n": self.n,
            "queens": [list(square) for square in self.queens],
            "blocks": [list(square) for square in self.blocks],
            "sums": list(self.sums),
            "differences": list(self.differences),
        }

    @classmethod
    def from_json(cls, data: Any) -> Puzzle:
        """The puzzle that a puzzle object describes. Other keys are ignored."""
        if not isinstance(data, dict) or "n" not in data:
            raise InputError('a puzzle object needs the board size, as in {"n": 8}')
        lists = ("queens", "blocks", "sums", "differences")
        return cls(data["n"], **{key: data[key] for key in lists if data.get(key) is not None})

    def describe(self) -> str:
        """A short label, such as "n=8, 2 queens given"."""
        parts = [
            (len(self.queens), "queen", "given"),
            (len(self.blocks), "square", "blocked"),
            (len(self.sums) + len(self.differences), "diagonal", "excluded"),
        ]
        details = (f"{counted(number, noun)} {verb}" for number, noun, verb in parts if number)
        return ", ".join([f"n={self.n}", *details])

    def _repr_svg_(self) -> str | None:
        return picture(self)


def puzzle_id(puzzle: Puzzle) -> str:
    """Stored in records and checkpoints, so it must never change."""
    parts = [puzzle.n, puzzle.queens, puzzle.blocks, puzzle.sums, puzzle.differences]
    return digest_of(json.dumps(parts, separators=(",", ":")).encode())


def _whole_number(value: Any, what: str) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise InputError(f"{what} must be a whole number, not {reprlib.repr(value)}")
    return operator.index(value)


def _items(values: Any, field: str) -> Iterable[Any]:
    if isinstance(values, str | bytes | dict) or not isinstance(values, Iterable):
        raise InputError(f"{field} must be a list, not {reprlib.repr(values)}")
    return values


def _squares(squares: Any, n: int, field: str) -> tuple[Square, ...]:
    found = []
    for square in _items(squares, field):
        try:
            row, column = square
        except (TypeError, ValueError):
            raise InputError(
                f"{field}: {reprlib.repr(square)} is not a (row, column) pair"
            ) from None
        if type(row) is not int or type(column) is not int:
            row = _whole_number(row, f"{field}: a row")
            column = _whole_number(column, f"{field}: a column")
        if not (0 <= row < n and 0 <= column < n):
            raise InputError(
                f"{field}: ({row},{column}) is off the {n}x{n} board,"
                f" whose rows and columns run from 0 to {n - 1}"
            )
        found.append((row, column))
    return tuple(dict.fromkeys(sorted(found)))


def _diagonals(values: Any, on_board: range, field: str) -> tuple[int, ...]:
    found = sorted(
        {_whole_number(value, f"{field}: a diagonal") for value in _items(values, field)}
    )
    for value in found:
        if value not in on_board:
            raise InputError(
                f"{field}: diagonal {value} is off the board,"
                f" where they run from {on_board[0]} to {on_board[-1]}"
            )
    return tuple(found)
