"""The solver's side of an explanation. Each finding is reported as fields of `Explanation`."""

from collections.abc import Sequence
from dataclasses import replace

from queenslab.checking.board import check_givens
from queenslab.core.answers import Status
from queenslab.core.puzzle import Columns, Puzzle, Square
from queenslab.hints.impossibility import NO_ARGUMENT, Depth, Reason, simplest_reason
from queenslab.hints.incremental_sat import IncrementalSat, SatWithLookahead
from queenslab.runners.isolation.events import Emit


def investigate(puzzle: Puzzle, moves: tuple[Square, ...] | None, emit: Emit) -> None:
    """The moves may be blamed. Without any, the givens may."""
    simplest_reason.cache_clear()  # An earlier call may have named the squares from another base.
    if moves is None:
        fixed, suspects = replace(puzzle, queens=()), puzzle.queens
    else:
        fixed, suspects = puzzle, moves
    whole = fixed.adding(suspects)
    if simplest_reason(whole, Depth.RULING_OUT) is None:
        board = SatWithLookahead(whole, emit).completion()
        if board:
            emit({"status": Status.SOLVED, "remove": (), "solution": board})
            return
    everyone = tuple(sorted(suspects))
    emit({"status": Status.IMPOSSIBLE, "reason": NO_ARGUMENT.words, "conflict": everyone})
    blame = _Blame(fixed, suspects, emit, are_moves=moves is not None)
    candidates = blame.candidates()
    blame.report(candidates)
    solver = None if check_givens(fixed).faults else SatWithLookahead(fixed, emit)
    if solver is None or solver.completion() is None:
        blame.report(())
        return
    conflict = blame.shrink(candidates, solver)
    if moves is None:
        board = _without_one_of(conflict, suspects, solver) or solver.nearest(queens=suspects)
    else:  # Of equal choices, a player would sooner take back the latest.
        latest_first = [move for move in reversed(moves) if move in conflict]
        board = _without_one_of(latest_first, moves, solver)
        board = board or solver.nearest(queens=moves, is_ordered=True)
    remove = tuple(sorted((row, column) for row, column in suspects if board[row] != column))
    emit({"remove": remove, "solution": board})


class _Blame:
    """Narrows the suspects down, when they and the fixed queens leave no completion."""

    def __init__(
        self, fixed: Puzzle, suspects: Sequence[Square], emit: Emit, *, are_moves: bool
    ) -> None:
        self._fixed, self._suspects, self._are_moves, self._emit = fixed, suspects, are_moves, emit
        self._of_all = simplest_reason(fixed.adding(suspects), Depth.CASES)
        """The reason that counts on all the suspects."""
        self.report(suspects)

    def candidates(self) -> Sequence[Square]:
        """The suspects that the simplest reason needs, which favours a visible conflict."""
        if self._of_all is None or self._of_all.depth is Depth.CASES:
            return self._suspects
        if attacks := check_givens(self._fixed.adding(self._suspects)).attacks:
            return [queen for queen in attacks[0] if queen in self._suspects]
        kept = list(self._suspects)
        for queen in self._suspects:
            others = [other for other in kept if other != queen]
            if simplest_reason(self._fixed.adding(others), self._of_all.depth):
                kept = others
        return kept

    def report(self, conflict: Sequence[Square]) -> None:
        _, words, clauses = self._reason_for(conflict)
        self._emit({"conflict": tuple(sorted(conflict)), "reason": words, "inferences": clauses})

    def _reason_for(self, conflict: Sequence[Square]) -> Reason:
        """One that rests on these queens alone, or else one that says that it does not."""
        if not conflict:
            own = simplest_reason(self._fixed, Depth.CASES)
            if own:
                return own
        if self._of_all is None or (self._are_moves and not conflict):
            return NO_ARGUMENT
        max_depth = self._depth_worth_telling(self._of_all)
        if own := simplest_reason(self._fixed.adding(conflict), max_depth):
            return own
        depth, words, clauses = self._of_all
        counting = "counting all your moves" if self._are_moves else "counting all the givens"
        if clauses:
            clauses = (replace(clauses[0], text=f"{counting}, {clauses[0].text}"), *clauses[1:])
        return Reason(depth, f"{counting}, {words}", clauses)

    def _depth_worth_telling(self, of_all: Reason) -> Depth:
        """How deep the conflict's own reason may be, before that of all the queens is better."""
        is_broken_rule = of_all.depth is Depth.BROKEN_RULE
        if self._are_moves:  # A player must see why just this move is wrong, unless it is plain.
            return Depth.BROKEN_RULE if is_broken_rule else Depth.CASES
        # That a given attacks another does not show that it is wrong by itself.
        return Depth.CASES if is_broken_rule else of_all.depth

    def shrink(self, candidates: Sequence[Square], solver: IncrementalSat) -> list[Square]:
        """Find a minimal conflict, by dropping each queen that it survives without."""
        misplaced = [queen for queen in candidates if queen not in solver.formula.queen]
        if misplaced:  # A queen on a closed square is a conflict by herself.
            conflict = misplaced[:1]
        else:
            conflict = list(candidates)
            for queen in candidates:
                others = [other for other in conflict if other != queen]
                if queen in conflict and solver.completion(others) is None:
                    conflict = solver.unsat_core()
                    self.report(conflict)
        self.report(conflict)
        self._emit({"minimal": True})
        return conflict


def _without_one_of(
    conflict: list[Square], suspects: Sequence[Square], solver: IncrementalSat
) -> Columns | None:
    """A single slip is the usual case, and it must be part of every conflict."""
    for queen in conflict:
        others = [other for other in suspects if other != queen]
        is_placeable = all(other in solver.formula.queen for other in others)
        if is_placeable and (board := solver.completion(others)):
            return board
    return None
