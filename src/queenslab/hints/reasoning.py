"""The deductions that a person makes, from the simplest up."""

from collections.abc import Iterator

from queenslab.core.puzzle import Puzzle
from queenslab.hints.deductions import Deduction, OpenSquares, Technique, bits, length_of, needed

_MAX_TRIED_SQUARES = 1_500
"""With more open squares than this, trying each one is no reasoning that a person would do."""


class Reasoner:
    """Works on a puzzle whose givens break no rule."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._board = OpenSquares(puzzle)
        self._open, self._is_classic = self._board.all, puzzle.is_classic
        self._placed = 0
        self._history: list[Deduction] = []

    def hardest_needed(self, up_to: Technique = Technique.PROBING) -> Technique:
        """What it takes to fill the board. SEARCH if the techniques `up_to` that one do not."""
        hardest = Technique.LAST_SQUARE
        while True:
            moves, self._open, self._placed = self._board.forced_moves(self._open, self._placed)
            if moves and moves[-1].square is None:
                return Technique.SEARCH
            if self._open == self._placed:
                return hardest
            if (technique := self._close_squares(up_to)) is None:
                return Technique.SEARCH
            hardest = max(hardest, technique)

    def next_queen(self) -> list[Deduction] | None:
        """For a puzzle that has a completion: the steps to one forced queen."""
        while not (last := list(self._board.last_squares(self._open, self._placed))):
            if not self._close_squares(Technique.PROBING):
                return None
        return self._shortest_way_to(last)

    def dead_end(self, up_to: Technique = Technique.PROBING) -> list[Deduction] | None:
        """The steps to a line with no square, if these techniques reach one."""
        while True:
            moves, self._open, self._placed = self._board.forced_moves(self._open, self._placed)
            self._history += moves
            last = self._board.last_squares(self._open, self._placed)
            if wiped_out := [step for step in last if step.square is None]:
                return self._shortest_way_to(wiped_out)
            if not self._close_squares(up_to):
                return None

    def _shortest_way_to(self, ends: list[Deduction]) -> list[Deduction]:
        steps = min((needed(self._history, end) for end in ends), key=length_of)
        while (again := self._replayed(steps)) != steps:
            steps = needed(again[:-1], again[-1])
        return steps

    def _replayed(self, steps: list[Deduction]) -> list[Deduction]:
        """Probes are found side by side, so one may force a square that another has closed."""
        open_, placed, again = self._board.all, 0, []
        for step in steps:
            if any(not self._board.bit(move.square) & open_ for move in step.parts if move.square):
                step = self._probe(step.closes, open_, placed) or step
            again.append(step)
            if step.technique is Technique.LAST_SQUARE and step.square:
                placed |= (queen := self._board.bit(step.square))
                open_ &= ~self._board.reach(queen)
            open_ &= ~step.closes
        return again

    def _close_squares(self, up_to: Technique) -> Technique | None:
        """Close all that the simplest useful technique can, and say which it was."""
        for technique, find in (
            (Technique.ARC_CONSISTENCY, self._without_support),
            (Technique.PROBING, self._failed_probes),
        ):
            if technique <= up_to and (steps := {step.closes: step for step in find()}):
                self._history += steps.values()
                self._open &= ~sum(steps)
                return technique
        return None

    def _without_support(self) -> Iterator[Deduction]:
        for name, line in self._board.lines.items():
            left = line & self._open
            # By the classic rules, a queen attacks at most three squares of another line.
            if left.bit_count() > 3 and self._is_classic:
                continue
            attackers = self._open & ~line
            for bit in bits(left):
                attackers &= self._board.reach(bit)
            for bit in bits(attackers):
                needs = line & ~self._board.reach(bit)
                yield Deduction(
                    Technique.ARC_CONSISTENCY, self._board.square(bit), name, bit, needs
                )

    def _failed_probes(self) -> Iterator[Deduction]:
        if self._open.bit_count() > _MAX_TRIED_SQUARES:
            return
        for bit in bits(self._open & ~self._placed):
            if step := self._probe(bit, self._open, self._placed):
                yield step

    def _probe(self, bit: int, open_: int, placed: int) -> Deduction | None:
        moves, _, _ = self._board.forced_moves(open_ & ~self._board.reach(bit), placed | bit)
        if moves and moves[-1].square is None:
            return self._board.probe(bit, open_, needed(moves, moves[-1]))
        return None
