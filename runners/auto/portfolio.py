"""`lookahead` with clause learning beside it, since each wins on puzzles that stall the other."""

from collections.abc import Sequence
from math import inf
from typing import Any

from queenslab.models.contract import Settings
from queenslab.models.reduced import Reduced
from queenslab.runners.isolation.events import Emit, Phase, import_off_the_clock
from queenslab.runners.loading.driver import Driver
from queenslab.runners.loading.spec import parse_spec
from queenslab.runners.tasks.job import Chosen

_SAT_TURNS = "queenslab.runners.auto.sat_solver"
# Turns are counted in slices and conflicts, not in seconds, so that runs repeat.
_SPARSE_SQUARES = 200
_OPENING_CONFLICTS = 300
_SLICES_BEFORE_FIRST_TURN = 32
_CONFLICTS_PER_SLICE = 20


class Portfolio(Driver):
    def __init__(self, settings: Settings, emit: Emit, *, is_one_question: bool) -> None:
        super().__init__(parse_spec("lookahead"), settings, emit)
        self._is_one_question = is_one_question
        self._puzzle: Reduced
        self._sat: Any = None

    def find_one(self, puzzle: Reduced, slices: float = inf) -> Sequence[int] | None:
        self._puzzle, self._sat = puzzle, None
        decided = import_off_the_clock(_SAT_TURNS, self.emit).Decided
        try:
            if self._is_one_question and _is_easy_for_sat(puzzle):
                self._give_turn(_OPENING_CONFLICTS)
            return super().find_one(puzzle, slices)
        except decided as answer:
            if self._is_one_question:
                self.emit(Chosen(self._sat.name))
            self.effort.update(answer.effort)
            return None if answer.columns is None else puzzle.whole_board(answer.columns)

    def _on_slice(self) -> bool:
        goes_on = super()._on_slice()
        if self._slices >= _SLICES_BEFORE_FIRST_TURN and self._slices.bit_count() == 1:
            self._give_turn(_CONFLICTS_PER_SLICE * self._slices // 2)
        return goes_on

    def _give_turn(self, conflicts: int) -> None:
        self._sat = self._sat or import_off_the_clock(_SAT_TURNS, self.emit).SatTurns(self._puzzle)
        self.emit(Phase("solve"))
        self._sat.take_turn(conflicts)


def _is_easy_for_sat(puzzle: Reduced) -> bool:
    """Sparse puzzles go to CaDiCaL first, which avoids importing Numba. Diagonals stall it."""
    has_diagonals = bool(puzzle.puzzle.sums or puzzle.puzzle.differences)
    return not has_diagonals and sum(map(len, puzzle.candidates.values())) <= _SPARSE_SQUARES
