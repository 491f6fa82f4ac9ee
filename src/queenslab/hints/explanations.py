"""Why a puzzle has no completion, and the least change that gives it one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from queenslab._util.codec import json_object
from queenslab._util.text import counted
from queenslab.checking.board import require_solution
from queenslab.core.answers import Status
from queenslab.core.puzzle import Puzzle, Solution, Square
from queenslab.core.theorems import impossible_by_theorem
from queenslab.errors import UnsupportedError
from queenslab.hints.conflicts import investigate
from queenslab.hints.display import Diagram, Displayed
from queenslab.hints.facts import verdict
from queenslab.hints.player import Moves, own_moves
from queenslab.hints.wording import Inference, names, why
from queenslab.notations import PuzzleLike, as_puzzle
from queenslab.runners.auto.sat_solver import SAT_IMPORTS
from queenslab.runners.isolation.calls import stream
from queenslab.runners.isolation.events import Ending
from queenslab.runners.isolation.limits import Limits

MAX_EXPLAINED_SIZE = 200


@dataclass(frozen=True)
class Explanation(Displayed):
    """With `moves`, what is said of givens is said of those, and there is no `solution`."""

    puzzle: Puzzle
    status: Status = Status.UNKNOWN
    conflict: tuple[Square, ...] | None = None
    """Givens that rule out every solution. Empty if the board has none even without givens."""
    minimal: bool = False
    """Whether every queen in `conflict` is proved to be needed."""
    reason: str | None = None
    remove: tuple[Square, ...] | None = None
    """The fewest givens to take away. None if no removal helps, or none was found in time."""
    solution: Solution | None = None
    """A completion once those are gone."""
    stopped: str | None = None
    """What cut the work short, if anything did."""
    moves: tuple[Square, ...] | None = None
    inferences: tuple[Inference, ...] = ()
    """The reason's clauses, if it is an argument."""

    @property
    def complete(self) -> bool:
        return self.remove is not None or self.conflict == ()

    def to_json(self) -> dict[str, Any]:
        fields = {"n": self.puzzle.n, **json_object(self)}
        if self.moves is None:
            del fields["moves"]
        else:
            del fields["solution"]
        return fields

    def _parts(self) -> Iterator[Diagram | str]:
        title = verdict(self.puzzle, self.status, unique=None, moves=self.moves)
        if self.status is Status.SOLVED:
            yield Diagram(self.puzzle, f"{title}, so nothing to explain", moves=self.moves or ())
            if self.solution:
                yield Diagram(self.puzzle, "One completion:", self.solution)
            return
        yield self._marked(diagram_of_reason(self.puzzle, title, self.moves, self.inferences))
        if self.conflict is not None:
            yield why(self.reason or "", self.inferences)
            yield self._conflict_in_words(self.conflict)
        if self.remove and self.moves:
            yield f"Take back: {names(self.remove, self.puzzle.n)}"
        elif self.remove:
            repaired = _without(self.puzzle, self.remove)
            gone = f"{names(self.remove, repaired.n)} ({counted(len(self.remove), 'queen')})"
            yield f"Fewest to take away: {gone}"
            yield Diagram(repaired, "A completion of the rest:", self.solution)
        if self.stopped:
            yield f"Not finished: {self.stopped}"

    def _diagram(self) -> Diagram:
        """With no conflict to outline, the picture shows the completion."""
        board = super()._diagram()
        return replace(board, solution=self.solution) if self.status is Status.SOLVED else board

    def _marked(self, board: Diagram) -> Diagram:
        if self.moves is not None:
            return replace(board, highlight=self.remove or ())
        if not self.conflict:
            return board
        others = dict.fromkeys(set(self.puzzle.queens).difference(self.conflict), "q")
        return replace(
            board,
            highlight=self.conflict,
            key="the conflict is outlined",
            text_marks=others,
            text_key="Q in the conflict" + (", q other givens" if others else ""),
        )

    def _conflict_in_words(self, conflict: tuple[Square, ...]) -> str:
        n = self.puzzle.n
        if not conflict and self.moves is not None:
            return "No move is to blame: the puzzle itself has no completion"
        if not conflict:
            if impossible_by_theorem(self.puzzle):
                cause = f"the {n}x{n} toroidal board has no solution at all"
            elif not self.puzzle.is_classic:
                cause = "the board has no solution even without them"
            elif n in (2, 3):
                cause = f"the {n}x{n} board has no solution at all"
            else:
                cause = "the blocked squares alone rule out every solution"
            return f"No given queen is to blame: {cause}"
        verb = "alone rules" if len(conflict) == 1 else "together rule"
        doubt = "" if self.minimal else " (fewer may be enough)"
        what = "completion" if self.moves else "solution"
        return f"Conflict: {names(conflict, n)} {verb} out every {what}{doubt}"


def explain(
    puzzle: PuzzleLike,
    *,
    moves: Moves = None,
    time_limit: float | None = None,
    memory_limit: float | None = None,
) -> Explanation:
    """Why there is no completion: the givens to blame, a reason, and the fewest to take away.

    With a player's `moves`, only those are blamed, and no completion is given away.

    >>> explain(Puzzle(8, queens=[(0, 0), (2, 4), (7, 7)])).conflict
    ((0, 0), (7, 7))
    """
    puzzle = as_puzzle(puzzle)
    known = Explanation(puzzle, moves=own_moves(puzzle, moves))
    limits = Limits(time_limit, memory_limit)
    if theorem := impossible_by_theorem(puzzle):
        return replace(known, status=Status.IMPOSSIBLE, conflict=(), minimal=True, reason=theorem)
    if puzzle.n > MAX_EXPLAINED_SIZE:
        raise UnsupportedError(
            f"explain takes boards up to n={MAX_EXPLAINED_SIZE}, not n={puzzle.n:,};"
            " solve and check name attacking queens on larger ones"
        )
    for message in stream(partial(investigate, puzzle, known.moves), limits, imports=SAT_IMPORTS):
        if isinstance(message, dict):
            known = replace(known, **message)
        elif isinstance(message, Ending) and not known.complete:
            known = replace(known, stopped=message.reason)
    if known.solution is not None:
        kept = _without(puzzle.adding(known.moves or ()), known.remove or ())
        require_solution(kept, known.solution)
    if known.moves is not None:
        known = replace(known, solution=None)
    return replace(known, minimal=True) if known.conflict == () else known


def diagram_of_reason(
    puzzle: Puzzle, title: str, moves: Sequence[Square] | None, clauses: Sequence[Inference]
) -> Diagram:
    """The board, with the attacks of the queens that the reason counts on."""
    attackers = [*puzzle.queens, *(moves or ())]
    if clauses:
        attackers = [queen for queen in attackers if queen in clauses[0].queens]
    return Diagram(puzzle, title, moves=moves or (), attackers=attackers)


def _without(puzzle: Puzzle, queens: tuple[Square, ...]) -> Puzzle:
    return replace(puzzle, queens=tuple(set(puzzle.queens).difference(queens)))
