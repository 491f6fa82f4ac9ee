"""The solver's side of an explanation. Each finding is reported as fields of `Explanation`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from queenslab.checker import check_givens
from queenslab.puzzle import Columns, Puzzle, Square
from queenslab.puzzles.incremental_sat import IncrementalSat, SatWithLookahead
from queenslab.puzzles.reasoning import Reasoner, Technique, length_of
from queenslab.puzzles.wording import argument
from queenslab.results import Status
from queenslab.runners.isolation.events import Emit

ONLY_SEARCH = "no short argument was found, and only search shows it"
_MAX_ARGUMENT_LENGTH = 12
_BROKEN_RULE, _STARVED, _FORCED_MOVES, _RULING_OUT = range(4)


class _Reason(NamedTuple):
    depth: int
    words: str


def investigate(puzzle: Puzzle, emit: Emit) -> None:
    reason = _reason(puzzle, _RULING_OUT)
    if reason is None and (board := SatWithLookahead(puzzle, emit).completion()):
        return emit({"status": Status.SOLVED, "remove": (), "solution": board})
    words = reason.words if reason else ONLY_SEARCH
    emit({"status": Status.IMPOSSIBLE, "reason": words, "conflict": puzzle.queens})
    candidates = _needed_for(reason, puzzle) if reason else puzzle.queens
    _report_conflict(puzzle, candidates, reason, emit)
    solver = SatWithLookahead(replace(puzzle, queens=()), emit)
    if solver.completion() is None:
        return _report_conflict(puzzle, (), reason, emit)
    conflict = _shrink(puzzle, candidates, reason, solver, emit)
    board = _without_one_of(conflict, puzzle, solver) or _keeping_most(puzzle, solver)
    remove = tuple((row, column) for row, column in puzzle.queens if board[row] != column)
    return emit({"remove": remove, "solution": board})


def _reason(puzzle: Puzzle, max_depth: int) -> _Reason | None:
    """The simplest reason in words, if there is a short one."""
    if faults := check_givens(puzzle).faults:
        return _Reason(_BROKEN_RULE, faults[0])
    if max_depth == _BROKEN_RULE:
        return None
    up_to = Technique.TRIAL if max_depth == _RULING_OUT else Technique.LAST_SQUARE
    if (steps := Reasoner(puzzle).dead_end(up_to)) is None:
        return None
    if all(step.technique is Technique.LAST_SQUARE for step in steps):
        depth = _STARVED if len(steps) == 1 else _FORCED_MOVES
    elif length_of(steps) <= _MAX_ARGUMENT_LENGTH:
        depth = _RULING_OUT
    else:
        return None
    return _Reason(depth, argument(steps, puzzle.n)) if depth <= max_depth else None


def _needed_for(reason: _Reason, puzzle: Puzzle) -> Sequence[Square]:
    """Givens that keep so simple a reason. Starting there favours a conflict a person can see."""
    if attacks := check_givens(puzzle).attacks:
        return attacks[0]
    kept = list(puzzle.queens)
    for queen in puzzle.queens:
        others = [other for other in kept if other != queen]
        if _reason(replace(puzzle, queens=tuple(others)), reason.depth):
            kept = others
    return kept


def _report_conflict(
    puzzle: Puzzle, conflict: Sequence[Square], reason: _Reason | None, emit: Emit
) -> None:
    """With a reason that rests on these queens alone, if one is as simple as the puzzle's."""
    if reason is None:
        words = ONLY_SEARCH
    elif own := _reason(replace(puzzle, queens=tuple(conflict)), reason.depth):
        words = own.words
    else:
        words = reason.words
        words = words if reason.depth == _BROKEN_RULE else f"counting all the givens, {words}"
    emit({"conflict": tuple(conflict), "reason": words})


def _shrink(
    puzzle: Puzzle,
    candidates: Sequence[Square],
    reason: _Reason | None,
    solver: IncrementalSat,
    emit: Emit,
) -> list[Square]:
    """Drop each queen that the conflict survives without."""
    misplaced = [queen for queen in candidates if queen not in solver.formula.queen]
    conflict = misplaced[:1] or list(candidates)
    for queen in () if misplaced else candidates:
        others = [other for other in conflict if other != queen]
        if queen in conflict and solver.completion(others) is None:
            conflict = solver.unsat_core()
            _report_conflict(puzzle, conflict, reason, emit)
    _report_conflict(puzzle, conflict, reason, emit)
    emit({"minimal": True})
    return conflict


def _without_one_of(
    conflict: list[Square], puzzle: Puzzle, solver: IncrementalSat
) -> Columns | None:
    """A single slip is the usual case, and it must be part of every conflict."""
    for queen in conflict:
        others = [other for other in puzzle.queens if other != queen]
        is_placeable = all(other in solver.formula.queen for other in others)
        if is_placeable and (board := solver.completion(others)):
            return board
    return None


def _keeping_most(puzzle: Puzzle, solver: IncrementalSat) -> Columns:
    """Keeping the most givens is a MaxSAT problem."""
    from pysat.examples.rc2 import RC2
    from pysat.formula import WCNF

    formula = solver.formula
    wishes = WCNF()
    wishes.hard, wishes.nv = formula.clauses, formula.variables
    for queen in sorted(formula.queen.keys() & puzzle.queens):
        wishes.append([formula.queen[queen]], weight=1)
    with RC2(wishes, solver=solver.solver_name, adapt=True, minz=True) as maxsat:
        return tuple(column for _, column in formula.placed(maxsat.compute()))
