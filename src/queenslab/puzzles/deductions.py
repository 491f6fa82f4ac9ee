"""One step of a person's reasoning, and the board that it is made on. Sets are bit masks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import Literal, NamedTuple

from queenslab.models.reduced import Reduced
from queenslab.puzzle import Puzzle, Square


class Technique(IntEnum):
    LAST_SQUARE = 1
    """A row or column has one open square left, or none."""
    STARVING = 2
    """A queen here would attack every open square of a row or column."""
    TRIAL = 3
    """A queen here would force moves that leave a row or column no square."""
    SEARCH = 4
    """A split into cases: each open square of a row or column is tried."""


class Line(NamedTuple):
    kind: Literal["row", "column"]
    number: int


class Deduction(NamedTuple):
    """STARVING and TRIAL close `square`. The others place a queen on it, or starve `line`."""

    technique: Technique
    square: Square | None
    line: Line
    closes: int
    needs: int
    """The squares that earlier steps must have closed."""
    parts: tuple[Deduction, ...] = ()
    """What follows from a trial, up to the starved line. For a split, its cases."""


class OpenSquares:
    """Those of a puzzle whose givens break no rule, and the rows and columns that need a queen."""

    def __init__(self, puzzle: Puzzle) -> None:
        reduced = Reduced(puzzle)
        self._squares = list(reduced.squares())
        rows, columns, sums, differences = (defaultdict[int, int](int) for _ in range(4))
        for index, (r, c) in enumerate(self._squares):
            for masks, line in (rows, r), (columns, c), (sums, r + c), (differences, r - c):
                masks[line] |= 1 << index
        self._masks = rows, columns, sums, differences
        self.lines = {Line("row", r): rows[r] for r in reduced.rows}
        self.lines |= {Line("column", c): columns[c] for c in reduced.columns}
        self.all = (1 << len(self._squares)) - 1

    def square(self, bit: int) -> Square:
        return self._squares[bit.bit_length() - 1]

    def bit(self, square: Square) -> int:
        return self._masks[0][square[0]] & self._masks[1][square[1]]

    def reach(self, bit: int) -> int:
        """The squares that a queen on this one attacks."""
        r, c = self.square(bit)
        rows, columns, sums, differences = self._masks
        return (rows[r] | columns[c] | sums[r + c] | differences[r - c]) & ~bit

    def last_squares(self, open_: int, placed: int) -> Iterator[Deduction]:
        for line, mask in self.lines.items():
            left = mask & open_
            if not left:
                yield Deduction(Technique.LAST_SQUARE, None, line, 0, mask)
            elif not left & (left - 1) and not left & placed:
                closes = self.reach(left) & open_
                yield Deduction(
                    Technique.LAST_SQUARE, self.square(left), line, closes, mask & ~left
                )

    def forced_moves(self, open_: int, placed: int) -> tuple[list[Deduction], int, int]:
        """Fill last squares until none is left or a line is starved, which is then the end."""
        moves: list[Deduction] = []
        while last := list(self.last_squares(open_, placed)):
            moves.append(min(last, key=lambda step: step.square is not None))
            if (square := moves[-1].square) is None:
                break
            open_ &= ~moves[-1].closes
            placed |= self.bit(square)
        return moves, open_, placed

    def trial(self, bit: int, open_: int, follows: Sequence[Deduction]) -> Deduction:
        """Close a square, because of the steps to a starved line that follow from a queen there."""
        needs = needs_of(follows) & ~open_ & ~self.reach(bit)
        return Deduction(
            Technique.TRIAL, self.square(bit), follows[-1].line, bit, needs, (*follows,)
        )


def length_of(steps: Sequence[Deduction]) -> int:
    """How many there are to read. A trial and the end of what follows from it read as one."""
    return sum(length_of(step.parts) + (step.technique is not Technique.TRIAL) for step in steps)


def needs_of(steps: Sequence[Deduction]) -> int:
    needs = 0
    for step in steps:
        needs |= step.needs
    return needs


def needed(history: Sequence[Deduction], end: Deduction) -> list[Deduction]:
    """`end`, after only the steps that it rests on."""
    kept, needs = [end], end.needs
    for step in reversed(history):
        if step.closes & needs:
            kept.append(step)
            needs |= step.needs
    return kept[::-1]


def bits(mask: int) -> Iterator[int]:
    while mask:
        yield mask & -mask
        mask &= mask - 1
