"""The board that a person reasons on. Sets of squares are bit masks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property, reduce
from operator import or_

from queenslab.core.puzzle import Puzzle, Square
from queenslab.core.rules import Line
from queenslab.models.reduced import Reduced


class Board:
    """The open squares of a puzzle whose givens break no rule, and the lines that need a queen."""

    def __init__(self, puzzle: Puzzle) -> None:
        reduced = Reduced(puzzle)
        self.puzzle = puzzle
        self._squares = list(reduced.squares())
        self._rules = reduced.rules
        self._masks = self._rules.masks(self._squares)
        self._attacks: dict[int, int] = {}
        self.lines = {line: self._masks[line] for line in reduced.needed_lines()}

    def start(self) -> Position:
        return Position(self, (1 << len(self._squares)) - 1, self.lines)

    def square(self, bit: int) -> Square:
        return self._squares[bit.bit_length() - 1]

    def squares(self, mask: int) -> tuple[Square, ...]:
        return tuple(map(self.square, bits(mask)))

    def bit(self, square: Square) -> int:
        return 1 << self._squares.index(square)

    def mask(self, lines: Iterable[Line]) -> int:
        return union(self.lines[line] for line in lines)

    def attacks(self, bit: int) -> int:
        """The squares that a queen on this one attacks."""
        index = bit.bit_length()  # Quicker to look up than a long mask.
        if index not in self._attacks:
            lines = self._rules.lines_through(self.square(bit))
            self._attacks[index] = union(self._masks[line] for line in lines) & ~bit
        return self._attacks[index]


class Position:
    """The squares that are still open part of the way through, and the lines still empty."""

    def __init__(self, board: Board, open_: int, lines: dict[Line, int]) -> None:
        self.board, self.open = board, open_
        self.lines = lines
        """Each line that still needs a queen, with its open squares."""

    def without(self, closed: int) -> Position:
        kept = self.open & ~closed
        return Position(self.board, kept, {line: left & kept for line, left in self.lines.items()})

    def with_queen(self, bit: int) -> Position:
        kept = self.open & ~self.board.attacks(bit) & ~bit
        lines = {line: left & kept for line, left in self.lines.items() if not left & bit}
        return Position(self.board, kept, lines)

    @cached_property
    def kinds(self) -> list[dict[Line, int]]:
        """The rows, the columns, and so on. Of groups that overlap, only the first is listed."""
        kinds: dict[str, dict[Line, int]] = {}
        covered: dict[str, int] = {}
        for line, left in self.lines.items():
            kind, _ = line
            whole = self.board.lines[line]
            if not whole & covered.get(kind, 0):
                kinds.setdefault(kind, {})[line] = left
                covered[kind] = covered.get(kind, 0) | whole
        return list(kinds.values())

    def tightest_lines(self) -> list[Line]:
        """Those with the fewest open squares first, since that is where a person would look."""
        return sorted(self.lines, key=lambda line: self.lines[line].bit_count())


def bits(mask: int) -> Iterator[int]:
    """Each set bit by itself, from the lowest up."""
    while mask:
        yield mask & -mask
        mask &= mask - 1


def union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)
