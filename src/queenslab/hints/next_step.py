"""The next queen and its reason, with nothing else given away."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from queenslab._util.codec import json_object
from queenslab.core.answers import Status
from queenslab.core.names import square_name
from queenslab.core.puzzle import Puzzle, Square
from queenslab.hints.backbone import Suggestion, suggest
from queenslab.hints.display import Diagram, Displayed
from queenslab.hints.explanations import Moves, explain, own_moves, played
from queenslab.hints.facts import HintFacts, verdict
from queenslab.hints.wording import Inference, inferences, joined, names, why
from queenslab.notations import PuzzleLike, as_puzzle
from queenslab.runners.auto.sat_solver import SAT_IMPORTS
from queenslab.runners.isolation.calls import drain, stream
from queenslab.runners.isolation.limits import Limits


@dataclass(frozen=True)
class NextStep(Displayed):
    puzzle: Puzzle
    status: Status
    unique: bool | None
    reason: str
    """Why the queen goes there, or why there is no step."""
    square: Square | None = None
    """Where to put a queen. The puzzle then still has a completion."""
    is_forced: bool = False
    dead: tuple[Square, ...] = ()
    """The squares that the reason rules out on its way."""
    stopped: str | None = None
    """What cut the work short, if anything did."""
    moves: tuple[Square, ...] | None = None
    remove: tuple[Square, ...] = ()
    """The fewest moves to take back, if they leave no completion."""
    inferences: tuple[Inference, ...] = ()
    """The reason's clauses, if it is an argument."""
    conflict: tuple[Square, ...] = ()
    """The moves that the reason is about. Others in `remove` have reasons of their own."""

    _not_in_json = "square", "is_forced"

    @property
    def complete(self) -> bool:
        return self.stopped is None

    def to_json(self) -> dict[str, Any]:
        square = self.square and list(self.square)
        forced = [square] if square and self.is_forced else []
        return {"n": self.puzzle.n, "next": square, "forced": forced, **json_object(self)}

    def _parts(self) -> Iterator[Diagram | str]:
        title = verdict(self.puzzle, self.status, self.unique, self.moves)
        board = played(self.puzzle, title, self.moves, self.inferences)
        if self.remove:
            yield replace(board, highlight=self.remove)
            yield f"Take back: {names(self.remove, self.puzzle.n)}"
            if len(self.remove) > 1:
                yield f"Conflict: {names(self.conflict, self.puzzle.n)}, which this reason is about"
            yield why(self.reason, self.inferences)
            return
        if self.square is None:
            yield board
            yield f"No next step: {self.reason}"
            return
        marks = dict.fromkeys(self.dead, "x") | {self.square: "!"}
        key = "! next queen" + (", x ruled out" if self.dead else "")
        yield replace(board, marks=marks, highlight=[self.square], key=key)
        yield f"Next: {square_name(self.square, self.puzzle.n)}"
        yield why(self.reason, self.inferences)


def next_step(
    puzzle: PuzzleLike,
    *,
    moves: Moves = None,
    time_limit: float | None = None,
    memory_limit: float | None = None,
) -> NextStep:
    """One queen to place, and why. It is a forced one if there is any.

    If a player's `moves` leave no completion, it says instead which of them to take back.

    >>> next_step(Puzzle(4, queens=[(0, 1)])).reason
    'row 3 has only d3 left'
    """
    puzzle = as_puzzle(puzzle)
    moves = own_moves(puzzle, moves)
    board = puzzle.adding(moves or ())
    known = HintFacts(board)
    limits = Limits(time_limit, memory_limit)
    ending = drain(stream(partial(suggest, board), limits, imports=SAT_IMPORTS), known.note)
    step = partial(NextStep, puzzle, known.status, known.unique, moves=moves)
    if suggestion := known.suggestion:
        told = inferences(suggestion.steps, board)
        reason = joined(told) or _without_argument(suggestion, puzzle.n)
        dead = tuple(sorted(told[-1].dead)) if told else ()
        return step(reason, suggestion.square, suggestion.is_forced, dead, inferences=told)
    if known.status is Status.IMPOSSIBLE and moves:
        left = time_limit and max(time_limit - ending.seconds.total, 1e-3)
        wrong = explain(puzzle, moves=moves, time_limit=left, memory_limit=memory_limit)
        if wrong.remove:
            blame = step(wrong.reason or "", remove=wrong.remove, conflict=wrong.conflict or ())
            return replace(blame, inferences=wrong.inferences)
        if wrong.stopped:
            return step(f"not finished: {wrong.stopped}", stopped=wrong.stopped)
        return step("the puzzle itself has no completion, whatever the moves")
    if known.status is Status.IMPOSSIBLE:
        return step("no queen can lead to a completion")
    if known.unique and not known.open:
        return step("the board is already complete")
    return step(f"not finished: {known.stopped}", stopped=known.stopped)


def _without_argument(suggestion: Suggestion, n: int) -> str:
    name = square_name(suggestion.square, n)
    if suggestion.is_forced:
        return f"every completion has a queen on {name}, but no short argument shows it"
    return f"no queen is forced, and {name} is one choice that leads to a completion"
