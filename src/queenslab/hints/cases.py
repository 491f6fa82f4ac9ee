"""A short split into cases, for where no chain of deductions is short."""

from queenslab.core.puzzle import Puzzle, Square
from queenslab.core.rules import Line
from queenslab.hints.deductions import (
    Deduction,
    OpenSquares,
    Technique,
    bits,
    length_of,
    needed,
    needs_of,
)

MAX_LENGTH = 40
_MAX_SQUARES = 400
_MAX_POSITIONS = 3_000
_LINES_TRIED = 4


class Cases:
    """Branch and bound on the length of the argument. The givens must break no rule."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._board = OpenSquares(puzzle)
        self._positions_left = _MAX_POSITIONS if self._board.all.bit_count() <= _MAX_SQUARES else 0

    def dead_end(self) -> list[Deduction] | None:
        return self._refute(self._board.all, 0, MAX_LENGTH)

    def leaving_only(self, queen: Square) -> list[Deduction] | None:
        """Why each other square of this queen's row, or of her column, fails."""
        lines = ("row", queen[0]), ("column", queen[1])
        splits = (self._split(line, self._board.all, 0, MAX_LENGTH, queen) for line in lines)
        return min(([split] for split in splits if split), key=length_of, default=None)

    def _refute(self, open_: int, placed: int, limit: int) -> list[Deduction] | None:
        """The shortest way found to a line with no square, if it is within the limit."""
        self._positions_left -= 1
        if limit < 1 or self._positions_left < 0:
            return None
        moves, open_, placed = self._board.forced_moves(open_, placed)
        if moves and moves[-1].square is None:
            steps = needed(moves, moves[-1])
            return steps if len(steps) <= limit else None
        lines = self._board.lines.items()
        sizes = {line: (mask & open_).bit_count() for line, mask in lines if not mask & placed}
        best = None
        for line in sorted(sizes, key=sizes.__getitem__)[:_LINES_TRIED]:
            split = self._split(line, open_, placed, limit)
            if split and length_of(steps := needed(moves, split)) <= limit:
                best, limit = steps, length_of(steps) - 1
        return best

    def _split(
        self, line: Line, open_: int, placed: int, limit: int, spared: Square | None = None
    ) -> Deduction | None:
        mask = self._board.lines[line]
        tried = [bit for bit in bits(mask & open_) if self._board.square(bit) != spared]
        cases: list[Deduction] = []
        for done, bit in enumerate(tried):
            room = limit - length_of(cases) - (len(tried) - done)  # Each case takes a step or more.
            follows = self._refute(open_ & ~self._board.reach(bit), placed | bit, room)
            if follows is None:
                return None
            cases.append(self._board.probe(bit, open_, follows))
        needs = mask & ~open_ | needs_of(cases)
        return Deduction(Technique.SEARCH, spared, line, 0, needs, tuple(cases))
