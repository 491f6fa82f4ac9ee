"""One step of a person's reasoning, and the board that it is made on. Sets are bit masks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import reduce
from operator import or_
from typing import NamedTuple

from queenslab.core.puzzle import Puzzle, Square
from queenslab.core.rules import Line
from queenslab.models.reduced import Reduced


class Technique(IntEnum):
    LAST_SQUARE = 1
    """A line that needs a queen has one open square left, or none."""
    ARC_CONSISTENCY = 2
    """A queen here would attack every open square of such a line."""
    PROBING = 3
    """A queen here would force moves that leave such a line no square."""
    SEARCH = 4
    """A split into cases: each open square of such a line is tried."""


class Deduction(NamedTuple):
    """Arc consistency and probing close `square`. The others place a queen on it.

    A step without a square shows that `line` has none left.
    """

    technique: Technique
    square: Square | None
    line: Line
    closes: int
    needs: int
    """The squares that earlier steps must have closed."""
    parts: tuple[Deduction, ...] = ()
    """What follows from a probe, up to the line with no square. For a split, its cases."""


class OpenSquares:
    """Those of a puzzle whose givens break no rule, and the lines that need a queen."""

    def __init__(self, puzzle: Puzzle) -> None:
        reduced = Reduced(puzzle)
        self._squares, self._rules = list(reduced.squares()), reduced.rules
        self._masks = self._rules.masks(self._squares)
        self._reach: dict[int, int] = {}
        self.lines = {line: self._masks[line] for line in reduced.needed_lines()}
        self.all = (1 << len(self._squares)) - 1

    def square(self, bit: int) -> Square:
        return self._squares[bit.bit_length() - 1]

    def bit(self, square: Square) -> int:
        return 1 << self._squares.index(square)

    def reach(self, bit: int) -> int:
        """The squares that a queen on this one attacks."""
        if (index := bit.bit_length()) not in self._reach:
            lines = self._rules.lines_through(self.square(bit))
            self._reach[index] = reduce(or_, map(self._masks.__getitem__, lines)) & ~bit
        return self._reach[index]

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
        """Fill last squares until none is left or a line has no square, which is then the end."""
        moves: list[Deduction] = []
        while last := list(self.last_squares(open_, placed)):
            moves.append(min(last, key=lambda step: step.square is not None))
            if moves[-1].square is None:
                break
            open_ &= ~moves[-1].closes
            placed |= self.lines[moves[-1].line] & open_
        return moves, open_, placed

    def probe(self, bit: int, open_: int, follows: Sequence[Deduction]) -> Deduction:
        """Close a square, because the steps that follow from a queen there leave a line none."""
        needs = needs_of(follows) & ~open_ & ~self.reach(bit)
        return Deduction(
            Technique.PROBING, self.square(bit), follows[-1].line, bit, needs, (*follows,)
        )


def length_of(steps: Sequence[Deduction]) -> int:
    """How many there are to read. A probe and the end of what follows from it read as one."""
    return sum(length_of(step.parts) + (step.technique is not Technique.PROBING) for step in steps)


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
