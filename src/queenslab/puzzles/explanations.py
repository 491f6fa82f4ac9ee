"""Why a puzzle has no completion, and the least change that gives it one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from queenslab.checker import require_solution
from queenslab.codec import json_object
from queenslab.errors import UnsupportedError
from queenslab.notations import PuzzleLike, as_puzzle
from queenslab.puzzle import Puzzle, Solution, Square
from queenslab.puzzles.conflicts import investigate
from queenslab.puzzles.display import Diagram, Displayed
from queenslab.puzzles.hint_facts import verdict
from queenslab.puzzles.incremental_sat import SAT_IMPORTS
from queenslab.puzzles.wording import names
from queenslab.results import Status
from queenslab.runners.isolation.calls import stream
from queenslab.runners.isolation.events import Ending
from queenslab.runners.isolation.limits import Limits
from queenslab.text import counted, short_repr

MAX_EXPLAINED_SIZE = 200


@dataclass(frozen=True)
class Explanation(Displayed):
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

    __repr__ = short_repr

    @property
    def complete(self) -> bool:
        return self.solution is not None or self.conflict == ()

    def to_json(self) -> dict[str, Any]:
        return {"n": self.puzzle.n, **json_object(self), "complete": self.complete}

    def _parts(self) -> Iterator[Diagram | str]:
        title = verdict(self.puzzle, self.status, None)
        if self.status is Status.SOLVED:
            yield Diagram(self.puzzle, f"{title}, so nothing to explain")
            yield Diagram(self.puzzle, "One completion:", self.solution)
            return
        yield self._marked(Diagram(self.puzzle, title))
        if self.conflict is not None:
            yield f"Why: {self.reason}".replace("; ", ";\n     ")
            yield self._conflict_in_words(self.conflict)
        if self.remove:
            rest = _without(self.puzzle, self.remove)
            gone = f"{names(self.remove, rest.n)} ({counted(len(self.remove), 'queen')})"
            yield f"Fewest to take away: {gone}"
            yield Diagram(rest, "A completion of the rest:", self.solution)
        if self.stopped:
            yield f"Not finished: {self.stopped}"

    def _diagram(self) -> Diagram:
        """With no conflict to outline, the picture shows the completion."""
        board = super()._diagram()
        return replace(board, solution=self.solution) if self.status is Status.SOLVED else board

    def _marked(self, board: Diagram) -> Diagram:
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
        if not conflict:
            cause = "the blocked squares alone rule out every solution"
            if n in (2, 3):
                cause = f"the {n}x{n} board has no solution at all"
            return f"No given queen is to blame: {cause}"
        rules = "alone rules" if len(conflict) == 1 else "together rule"
        doubt = "" if self.minimal else " (fewer may be enough)"
        return f"Conflict: {names(conflict, n)} {rules} out every solution{doubt}"


def explain(
    puzzle: PuzzleLike, *, time_limit: float | None = None, memory_limit: float | None = None
) -> Explanation:
    """Why there is no completion: the givens to blame, a reason, and the fewest to take away.

    >>> explain(Puzzle(8, queens=[(0, 0), (2, 4), (7, 7)])).conflict
    ((0, 0), (7, 7))
    """
    puzzle = as_puzzle(puzzle)
    if puzzle.n > MAX_EXPLAINED_SIZE:
        raise UnsupportedError(
            f"explain takes boards up to n={MAX_EXPLAINED_SIZE}, not n={puzzle.n:,};"
            " solve and check name attacking queens on larger ones"
        )
    known = Explanation(puzzle)
    limits = Limits(time_limit, memory_limit)
    for message in stream(partial(investigate, puzzle), limits, imports=SAT_IMPORTS):
        if isinstance(message, dict):
            known = replace(known, **message)
        elif isinstance(message, Ending) and not known.complete:
            known = replace(known, stopped=message.reason)
    if known.solution is not None:
        require_solution(_without(puzzle, known.remove or ()), known.solution)
    return replace(known, minimal=True) if known.conflict == () else known


def _without(puzzle: Puzzle, queens: tuple[Square, ...]) -> Puzzle:
    return replace(puzzle, queens=tuple(set(puzzle.queens).difference(queens)))
