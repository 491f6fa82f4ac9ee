"""The deductions that a person makes, from the simplest up. Sets of squares are bit masks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from queenslab.models.reduced import Reduced
from queenslab.puzzle import Puzzle, Square, column_name, row_name

_MAX_TRIED_SQUARES = 1_500
"""With more open squares than this, trying each one is no reasoning that a person would do."""


class Technique(IntEnum):
    LAST_SQUARE = 1
    """A row or column has one open square left, or none."""
    STARVING = 2
    """A queen here would attack every open square of a row or column."""
    TRIAL = 3
    """A queen here would force moves that leave a row or column no square."""
    SEARCH = 4


class Deduction(NamedTuple):
    """LAST_SQUARE places a queen on `square`, or has none if `line` is starved. Others close it."""

    technique: Technique
    square: Square | None
    line: str
    closes: int
    needs: int
    """The squares that earlier steps must have closed."""
    forced: tuple[Deduction, ...] = ()
    """The moves that a trial forces on its way to starving `line`."""

    @property
    def length(self) -> int:
        return 1 + len(self.forced)


class Reasoner:
    """Works on a puzzle whose givens break no rule."""

    def __init__(self, puzzle: Puzzle) -> None:
        reduced = Reduced(puzzle)
        self._squares = list(reduced.squares())
        rows, columns, sums, differences = (defaultdict[int, int](int) for _ in range(4))
        for index, (r, c) in enumerate(self._squares):
            for masks, line in (rows, r), (columns, c), (sums, r + c), (differences, r - c):
                masks[line] |= 1 << index
        self._masks = rows, columns, sums, differences
        self._lines = [(row_name(r, puzzle.n), rows[r]) for r in reduced.rows]
        self._lines += [(column_name(c, puzzle.n), columns[c]) for c in reduced.columns]
        self._open = (1 << len(self._squares)) - 1
        self._placed = 0
        self._history: list[Deduction] = []

    def hardest_needed(self, up_to: Technique = Technique.TRIAL) -> Technique:
        """What it takes to fill the board. SEARCH if the techniques `up_to` that one do not."""
        hardest = Technique.LAST_SQUARE
        while True:
            moves, self._open, self._placed = self._forced_moves(self._open, self._placed)
            if moves and moves[-1].square is None:
                return Technique.SEARCH
            if self._open == self._placed:
                return hardest
            if (technique := self._close_squares(up_to)) is None:
                return Technique.SEARCH
            hardest = max(hardest, technique)

    def next_queen(self) -> list[Deduction] | None:
        """For a puzzle that has a completion: the steps to one forced queen."""
        while not (last := list(self._last_squares(self._open, self._placed))):
            if not self._close_squares(Technique.TRIAL):
                return None
        return self._shortest_way_to(last)

    def dead_end(self, up_to: Technique = Technique.TRIAL) -> list[Deduction] | None:
        """The steps to a row or column with no square, if these techniques reach one."""
        while True:
            moves, self._open, self._placed = self._forced_moves(self._open, self._placed)
            self._history += moves
            last = self._last_squares(self._open, self._placed)
            if starved := [step for step in last if step.square is None]:
                return self._shortest_way_to(starved)
            if not self._close_squares(up_to):
                return None

    def _shortest_way_to(self, ends: list[Deduction]) -> list[Deduction]:
        return min((_needed(self._history, end) for end in ends), key=length_of)

    def _reach(self, bit: int) -> int:
        """The squares that a queen on this one attacks."""
        r, c = self._square(bit)
        rows, columns, sums, differences = self._masks
        return (rows[r] | columns[c] | sums[r + c] | differences[r - c]) & ~bit

    def _square(self, bit: int) -> Square:
        return self._squares[bit.bit_length() - 1]

    def _last_squares(self, open_: int, placed: int) -> Iterator[Deduction]:
        for name, line in self._lines:
            left = line & open_
            if not left:
                yield Deduction(Technique.LAST_SQUARE, None, name, 0, line)
            elif not left & (left - 1) and not left & placed:
                closes = self._reach(left) & open_
                yield Deduction(
                    Technique.LAST_SQUARE, self._square(left), name, closes, line & ~left
                )

    def _forced_moves(self, open_: int, placed: int) -> tuple[list[Deduction], int, int]:
        """Fill last squares until none is left or a line is starved, which is then the end."""
        moves: list[Deduction] = []
        while last := list(self._last_squares(open_, placed)):
            moves.append(min(last, key=lambda step: step.square is not None))
            if (square := moves[-1].square) is None:
                break
            open_ &= ~moves[-1].closes
            placed |= self._masks[0][square[0]] & self._masks[1][square[1]]
        return moves, open_, placed

    def _close_squares(self, up_to: Technique) -> Technique | None:
        """Close all that the simplest useful technique can, and say which it was."""
        for technique, find in (
            (Technique.STARVING, self._starving),
            (Technique.TRIAL, self._trials),
        ):
            if technique <= up_to and (steps := {step.closes: step for step in find()}):
                self._history += steps.values()
                self._open &= ~sum(steps)
                return technique
        return None

    def _starving(self) -> Iterator[Deduction]:
        for name, line in self._lines:
            left = line & self._open
            if left.bit_count() > 3:  # A queen attacks at most three squares of another line.
                continue
            attackers = self._open & ~line
            for bit in _bits(left):
                attackers &= self._reach(bit)
            for bit in _bits(attackers):
                needs = line & ~self._reach(bit)
                yield Deduction(Technique.STARVING, self._square(bit), name, bit, needs)

    def _trials(self) -> Iterator[Deduction]:
        if self._open.bit_count() > _MAX_TRIED_SQUARES:
            return
        for bit in _bits(self._open & ~self._placed):
            reach = self._reach(bit)
            moves, _, _ = self._forced_moves(self._open & ~reach, self._placed | bit)
            if moves and moves[-1].square is None:
                *forced, end = _needed(moves, moves[-1])
                needs = end.needs
                for move in forced:
                    needs |= move.needs
                needs &= ~self._open & ~reach
                yield Deduction(
                    Technique.TRIAL, self._square(bit), end.line, bit, needs, tuple(forced)
                )


def length_of(steps: Sequence[Deduction]) -> int:
    return sum(step.length for step in steps)


def _needed(history: Sequence[Deduction], end: Deduction) -> list[Deduction]:
    """`end`, after only the steps that it rests on."""
    kept, needs = [end], end.needs
    for step in reversed(history):
        if step.closes & needs:
            kept.append(step)
            needs |= step.needs
    return kept[::-1]


def _bits(mask: int) -> Iterator[int]:
    while mask:
        yield mask & -mask
        mask &= mask - 1
