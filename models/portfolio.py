"""`lookahead` with clause learning beside it, since each wins on puzzles that stall the other."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from queenslab.models.contract import Settings
from queenslab.models.driver import Driver, load
from queenslab.models.jobs import Chosen, Emit, Phase
from queenslab.models.reduced import Reduced
from queenslab.models.spec import parse_spec

# Turns are counted in slices and conflicts, not in seconds, so that runs repeat.
_GLANCE_SQUARES = 200
_GLANCE_CONFLICTS = 300
_SLICES_BEFORE_FIRST_TURN = 32
_CONFLICTS_PER_SLICE = 20


class Portfolio(Driver):
    def __init__(self, settings: Settings, emit: Emit, *, is_one_question: bool) -> None:
        super().__init__(parse_spec("lookahead"), replace(settings, pulse=self._pulse), emit)
        self._is_one_question = is_one_question
        self._puzzle: Reduced
        self._rival: Any = None
        self._slices = 0

    def find_one(self, puzzle: Reduced) -> Sequence[int] | None:
        self._puzzle, self._rival, self._slices = puzzle, None, 0
        decided = load("rival", self.emit).Decided
        try:
            if self._is_one_question and _is_easy_for_sat(puzzle):
                self._give_turn(_GLANCE_CONFLICTS)
            return super().find_one(puzzle)
        except decided as answer:
            if self._is_one_question:
                self.emit(Chosen(self._rival.name))
            self.effort.update(answer.effort)
            return None if answer.columns is None else puzzle.whole_board(answer.columns)

    def _pulse(self) -> None:
        self._slices += 1
        if self._slices >= _SLICES_BEFORE_FIRST_TURN and self._slices.bit_count() == 1:
            self._give_turn(_CONFLICTS_PER_SLICE * self._slices // 2)

    def _give_turn(self, conflicts: int) -> None:
        self._rival = self._rival or load("rival", self.emit).Rival(self._puzzle)
        self.emit(Phase("solve"))
        self._rival.take_turn(conflicts)


def _is_easy_for_sat(puzzle: Reduced) -> bool:
    """Then a first glance by the rival may spare loading Numba. Excluded diagonals never are."""
    has_diagonals = bool(puzzle.puzzle.sums or puzzle.puzzle.differences)
    return not has_diagonals and sum(map(len, puzzle.candidates.values())) <= _GLANCE_SQUARES
