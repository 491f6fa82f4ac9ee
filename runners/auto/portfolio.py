"""`lookahead` in turns with a SAT solver, since each wins on puzzles that stall the other."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from math import inf

from queenslab.core.puzzle import Solution
from queenslab.models.contract import Settings
from queenslab.models.reduced import Reduced
from queenslab.runners.auto.sat_solver import SAT_IMPORTS, SatSolver
from queenslab.runners.isolation.events import Emit, Phase, import_off_the_clock
from queenslab.runners.loading.driver import Chosen, Driver, Undecided
from queenslab.runners.loading.spec import parse_spec

# Turns are counted in slices and conflicts, not in seconds, so that runs repeat.
_SLICES_BEFORE_FIRST_TURN = 32
_CONFLICTS_PER_SLICE = 20
_OPENING_CONFLICTS = 300
_SPARSE_SQUARES = 200
_MAX_PAIRWISE_SQUARES = 2_000


class _Decided(Exception):
    """The SAT solver has the answer, which is the only argument."""


class InTurns(Driver):
    def __init__(self, settings: Settings, emit: Emit) -> None:
        super().__init__(parse_spec("lookahead"), settings, emit)

    def in_turns(
        self,
        puzzle: Reduced,
        slices: float,
        ask_sat: Callable[[int], Solution | None],
        conflicts_per_slice: int,
        opening: int = 0,
    ) -> Solution | None:
        """`find_one`. `ask_sat` is told its conflicts: the `opening`, and then more each turn."""
        self._ask_sat, self._conflicts_per_slice = ask_sat, conflicts_per_slice
        try:
            if opening:
                self._give_turn(opening)
            return Driver.find_one(self, puzzle, slices)
        except _Decided as decided:
            board: Solution | None = decided.args[0]
            return board

    def _on_slice(self) -> bool:
        goes_on = super()._on_slice()
        if self._slices >= _SLICES_BEFORE_FIRST_TURN and self._slices.bit_count() == 1:
            self._give_turn(self._conflicts_per_slice * self._slices // 2)
        return goes_on

    def _give_turn(self, conflicts: int) -> None:
        with suppress(Undecided):
            raise _Decided(self._ask_sat(conflicts))


class Portfolio(InTurns):
    """For `auto`, with a fresh CaDiCaL for each question."""

    def __init__(self, settings: Settings, emit: Emit, *, is_one_question: bool) -> None:
        super().__init__(settings, emit)
        self._is_one_question = is_one_question

    def find_one(self, puzzle: Reduced, slices: float = inf) -> Solution | None:
        squares = sum(map(len, puzzle.candidates.values()))
        encoding = "pairwise" if squares <= _MAX_PAIRWISE_SQUARES else "seqcounter"
        cadical = cache(partial(SatSolver, puzzle, "cadical195", encoding))

        def ask_sat(conflicts: int) -> Solution | None:
            import_off_the_clock(*SAT_IMPORTS, self.emit)
            sat = cadical()
            self.emit(Phase("solve"))
            board = sat.ask(conflicts)
            self.effort.update(sat.solver.accum_stats())
            if self._is_one_question:
                self.emit(Chosen(f"sat:solver={sat.name}:encoding={encoding}"))
            return board

        # A sparse puzzle goes to CaDiCaL first, which spares loading a kernel. Diagonals stall it.
        has_diagonals = puzzle.puzzle.sums or puzzle.puzzle.differences
        opens = self._is_one_question and squares <= _SPARSE_SQUARES and not has_diagonals
        opening = _OPENING_CONFLICTS if opens else 0
        return self.in_turns(puzzle, slices, ask_sat, _CONFLICTS_PER_SLICE, opening)
