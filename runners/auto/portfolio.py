"""`lookahead` in turns with a SAT solver, since each wins on puzzles that stall the other."""

from collections.abc import Callable
from functools import cache
from math import inf

from queenslab.core.answers import Task
from queenslab.core.puzzle import Puzzle, Solution
from queenslab.models.contract import Settings
from queenslab.models.reduced import Reduced
from queenslab.runners.auto.sat_solver import SAT_IMPORTS, SatSolver
from queenslab.runners.isolation.events import Emit, Phase, import_off_the_clock
from queenslab.runners.loading.driver import Chosen, Driver, Undecided
from queenslab.runners.loading.spec import parse_spec

AskSat = Callable[[int], Solution | None]
"""Is told how many conflicts it may take, and raises `Undecided` past those."""

# Turns are counted in slices and conflicts, not in seconds, so that runs repeat.
_SLICES_BEFORE_FIRST_TURN = 32
_CONFLICTS_PER_SLICE = 20
# Regions and groups can hide a small contradiction, which clause learning finds once and for all.
# So there the two get about equal time, from the start.
_EQUAL_CONFLICTS_PER_SLICE = 1_000
_OPENING_CONFLICTS = 300
_SPARSE_SQUARES = 200
_MAX_PAIRWISE_SQUARES = 2_000


class _SatDecided(Exception):
    def __init__(self, board: Solution | None) -> None:
        self.board = board


class InTurns(Driver):
    """The SAT solver gets a turn whenever the number of slices has doubled."""

    def __init__(
        self, puzzle: Puzzle, settings: Settings, emit: Emit, conflicts_per_slice: int
    ) -> None:
        super().__init__(parse_spec("lookahead").for_job(puzzle, Task.SOLVE), settings, emit)
        if puzzle.has_regions_or_groups:
            self._first_turn = 1
            self._conflicts_per_slice = _EQUAL_CONFLICTS_PER_SLICE
        else:
            self._first_turn = _SLICES_BEFORE_FIRST_TURN
            self._conflicts_per_slice = conflicts_per_slice
        self.sat_decided = False

    def in_turns(
        self,
        puzzle: Reduced,
        slices: float,
        ask_sat: AskSat,
        opening: int = 0,
        is_wanted: Callable[[Solution], bool] = lambda board: True,
    ) -> Solution | None:
        """`find_one`. The SAT solver may take the `opening` conflicts before the first slice."""
        self._ask_sat = ask_sat
        try:
            if opening:
                self._give_turn(opening)
            return self.find_wanted(puzzle, slices, is_wanted)
        except _SatDecided as decided:
            self.sat_decided = True
            return decided.board

    def _on_slice(self) -> bool:
        goes_on = super()._on_slice()
        is_power_of_two = self._slices.bit_count() == 1
        if is_power_of_two and self._slices >= self._first_turn:
            self._give_turn(self._conflicts_per_slice * self._slices // 2)
        return goes_on

    def _give_turn(self, conflicts: int) -> None:
        try:
            board = self._ask_sat(conflicts)
        except Undecided:
            return
        raise _SatDecided(board)


class Portfolio(InTurns):
    """For `auto`, with a fresh CaDiCaL for each question."""

    def __init__(
        self, puzzle: Puzzle, settings: Settings, emit: Emit, *, is_one_question: bool
    ) -> None:
        super().__init__(puzzle, settings, emit, _CONFLICTS_PER_SLICE)
        self._is_one_question = is_one_question

    def find_one(self, puzzle: Reduced, slices: float = inf) -> Solution | None:
        squares = sum(map(len, puzzle.candidates.values()))
        encoding = "pairwise" if squares <= _MAX_PAIRWISE_SQUARES else "seqcounter"

        @cache
        def cadical() -> SatSolver:
            import_off_the_clock(*SAT_IMPORTS, self.emit)
            return SatSolver(puzzle, "cadical195", encoding)

        def ask_sat(conflicts: int) -> Solution | None:
            sat = cadical()
            self.emit(Phase("solve"))
            board = sat.ask(conflicts)
            self.effort.update(sat.solver.accum_stats())
            if self._is_one_question:
                self.emit(Chosen(f"sat:solver={sat.name}:encoding={encoding}"))
            return board

        # A sparse puzzle goes to CaDiCaL first, which spares loading a kernel. Diagonals stall it.
        has_diagonals = puzzle.puzzle.sums or puzzle.puzzle.differences
        sat_opens = self._is_one_question and squares <= _SPARSE_SQUARES and not has_diagonals
        return self.in_turns(puzzle, slices, ask_sat, _OPENING_CONFLICTS if sat_opens else 0)
