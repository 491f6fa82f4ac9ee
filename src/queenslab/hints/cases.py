"""A short split into cases, for where no chain of deductions is short."""

from collections.abc import Sequence

from queenslab.core.rules import Line
from queenslab.hints.deductions import (
    Deduction,
    Technique,
    length_of,
    needed,
    needs_of,
    ruling_out,
)
from queenslab.hints.position import Position, bits
from queenslab.hints.techniques import forced_moves

MAX_LENGTH = 40
"""A longer argument, in deductions, is not worth reading."""
_LENGTHS_TRIED = 6, 12, MAX_LENGTH
_MAX_SQUARES = 400  # With more open squares, no argument is sought.
_MAX_POSITIONS = 3_000  # The search gives up after this many.
_LINES_TRIED = 4  # Only this many of the tightest lines are split into cases.


class Cases:
    """Branch and bound on the length of the argument."""

    def __init__(self, position: Position) -> None:
        self._start = position
        self._positions_left = _MAX_POSITIONS if position.open.bit_count() <= _MAX_SQUARES else 0

    def dead_end(self) -> list[Deduction] | None:
        return self._refute(self._start, MAX_LENGTH)

    def leaving_only(self, queen: int) -> list[Deduction] | None:
        """Why each other square of one of this queen's lines fails."""
        lines = [line for line, left in self._start.lines.items() if left & queen]
        splits = (self._split(line, self._start, MAX_LENGTH, spared=queen) for line in lines)
        arguments = [[split] for split in splits if split]
        return min(arguments, key=length_of, default=None)

    def ruling_out_one(self, dead: Sequence[int]) -> Deduction | None:
        """Why one of these squares fails. Short arguments are sought first."""
        for limit in _LENGTHS_TRIED:
            for bit in dead:
                if step := self._suppose(bit, self._start, limit):
                    return step
        return None

    def _refute(self, position: Position, limit: int) -> list[Deduction] | None:
        """The shortest way found to a line with no square, if it is within the limit."""
        self._positions_left -= 1
        if limit < 1 or self._positions_left < 0:
            return None
        moves, position = forced_moves(position)
        if moves and moves[-1].is_dead_end:
            steps = needed(moves, moves[-1])
            return steps if len(steps) <= limit else None
        best = None
        for line in position.tightest_lines()[:_LINES_TRIED]:
            split = self._split(line, position, limit)
            if split is None:
                continue
            steps = needed(moves, split)
            if length_of(steps) <= limit:
                best = steps
                limit = length_of(steps) - 1
        return best

    def _split(
        self, line: Line, position: Position, limit: int, spared: int = 0
    ) -> Deduction | None:
        """Why each open square of the line fails, but for the one that is spared."""
        tried = list(bits(position.lines[line] & ~spared))
        cases: list[Deduction] = []
        for done, bit in enumerate(tried):
            reserved = len(tried) - done  # Each case takes a step or more.
            case = self._suppose(bit, position, limit - length_of(cases) - reserved)
            if case is None:
                return None
            cases.append(case)
        needs = (position.board.lines[line] & ~position.open) | needs_of(cases)
        return Deduction(Technique.CASES, (line,), needs, places=spared, cases=tuple(cases))

    def _suppose(self, bit: int, position: Position, limit: int) -> Deduction | None:
        follows = self._refute(position.with_queen(bit), limit)
        if follows is None:
            return None
        technique = Technique.CASES if follows[-1].cases else Technique.TRIAL
        return ruling_out(position, technique, bit, follows)
