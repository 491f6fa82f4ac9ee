"""The next queen or the next deduction, with nothing else given away."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from queenslab._util.codec import json_object
from queenslab.checking.board import require_solution
from queenslab.core.answers import Status
from queenslab.core.names import square_name
from queenslab.core.puzzle import Puzzle, Square
from queenslab.hints.budget import Budget
from queenslab.hints.deductions import Technique
from queenslab.hints.display import Diagram, Displayed
from queenslab.hints.explanations import diagram_of_reason, explain
from queenslab.hints.facts import HintFacts, verdict
from queenslab.hints.guiding import suggest_deduction, suggest_queen
from queenslab.hints.mistakes import nearest_to_crosses, without_true_marks
from queenslab.hints.player import Game, Moves
from queenslab.hints.steps import HintStep
from queenslab.hints.wording import Inference, names, why
from queenslab.notations import PuzzleLike
from queenslab.runners.isolation.events import Ending
from queenslab.runners.isolation.limits import Limits


@dataclass(frozen=True)
class NextStep(Displayed):
    puzzle: Puzzle
    status: Status
    unique: bool | None
    reason: str
    """Why the queen goes there or the squares are dead, or why there is no step."""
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
    crosses: tuple[Square, ...] = ()
    wrong_crosses: tuple[Square, ...] = ()
    """The fewest to lift, if the moves are right and the crosses leave no completion."""
    step: HintStep | None = None
    """What `next_deduction` found, with the squares to point at."""

    _not_in_json = "square", "is_forced"

    @property
    def complete(self) -> bool:
        return self.stopped is None

    def to_json(self) -> dict[str, Any]:
        square = list(self.square) if self.square else None
        forced = [square] if square and self.is_forced else []
        return {"n": self.puzzle.n, "next": square, "forced": forced, **json_object(self)}

    def _parts(self) -> Iterator[Diagram | str]:
        title = verdict(self.puzzle, self.status, self.unique, self.moves, self.crosses)
        board = diagram_of_reason(self.puzzle, title, self.moves, self.inferences)
        board = replace(board, crosses=self.crosses)
        if self.remove:
            yield replace(board, highlight=self.remove)
            yield f"Take back: {names(self.remove, self.puzzle.n)}"
            if len(self.remove) > 1:
                yield f"Conflict: {names(self.conflict, self.puzzle.n)}, which this reason is about"
        elif self.wrong_crosses:
            yield replace(board, highlight=self.wrong_crosses)
            yield f"Wrongly crossed out: {names(self.wrong_crosses, self.puzzle.n)}"
        elif self.square:
            marks = dict.fromkeys(self.dead, "x") | {self.square: "!"}
            key = "! next queen" + (", x ruled out" if self.dead else "")
            yield replace(board, marks=marks, highlight=[self.square], key=key)
            yield f"Next: {square_name(self.square, self.puzzle.n)}"
        elif self.step:
            marks = dict.fromkeys(self.dead, "x")
            yield replace(board, marks=marks, highlight=self.step.focus, key="x ruled out")
            yield f"Rule out: {names(self.dead, self.puzzle.n)}"
        else:
            yield board
            yield f"No next step: {self.reason}"
            return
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
    game = Game.of(puzzle, moves)
    budget = Budget(Limits(time_limit, memory_limit))
    known = budget.consult(suggest_queen, game)
    if known.suggestion is None:
        return no_step(game, known, budget, builds_on_marks=False)
    square, is_forced, reason, clauses = known.suggestion
    dead = tuple(sorted(clauses[-1].dead)) if clauses else ()
    answer = _answer(game, known, reason)
    return replace(answer, square=square, is_forced=is_forced, dead=dead, inferences=clauses)


def next_deduction(
    puzzle: PuzzleLike,
    *,
    moves: Moves = None,
    crosses: Moves = None,
    time_limit: float | None = None,
    memory_limit: float | None = None,
) -> NextStep:
    """The simplest deduction from a player's queens and crosses. It may only rule squares out.

    If they leave no completion, it says instead which moves or crosses are wrong.

    >>> next_deduction(Puzzle(4)).reason
    'a queen on b3 would leave rows 2 and 4 only column d for 2 queens'
    """
    game = Game.of(puzzle, moves, crosses)
    budget = Budget(Limits(time_limit, memory_limit))
    known = budget.consult(suggest_deduction, game)
    if not known.steps:
        return no_step(game, known, budget)
    (step,) = known.steps
    answer = replace(_answer(game, known, step.text), step=step, inferences=step.inferences)
    if step.places is None:
        return replace(answer, dead=step.closes)
    return replace(answer, square=step.places, is_forced=step.technique is not Technique.CHOICE)


def no_step(
    game: Game, known: HintFacts, budget: Budget, *, builds_on_marks: bool = True
) -> NextStep:
    """Why there was nothing to suggest.

    With `builds_on_marks`, the reason for a mistake takes the player's right marks for granted.
    """
    if known.theorem:
        return _answer(game, known, known.theorem)
    if known.status is not Status.IMPOSSIBLE:
        if known.unique and not known.open:
            return _answer(game, known, "the board is already complete")
        return _unfinished(game, known, known.stopped)
    if not (game.moves or game.crosses):
        return _answer(game, known, "no queen can lead to a completion")
    doubted = game
    if builds_on_marks:
        ending = budget.run(partial(without_true_marks, game))
        if ending.value is None:
            return _unfinished(game, known, ending.reason)
        doubted = ending.value
    left = budget.left()
    wrong = explain(
        doubted.puzzle,
        moves=doubted.moves or (),
        time_limit=left.seconds,
        memory_limit=left.memory_mb,
    )
    if wrong.remove:
        blame = replace(_answer(game, known, wrong.reason or ""), inferences=wrong.inferences)
        return replace(blame, remove=wrong.remove, conflict=wrong.conflict or ())
    if wrong.stopped:
        return _unfinished(game, known, wrong.stopped)
    if wrong.status is Status.IMPOSSIBLE:
        return _answer(game, known, "the puzzle itself has no completion, whatever the moves")
    return _blaming_crosses(game, known, budget.run(partial(nearest_to_crosses, doubted)))


def _blaming_crosses(game: Game, known: HintFacts, nearest: Ending) -> NextStep:
    if nearest.value is None:
        return _unfinished(game, known, nearest.reason)
    require_solution(game.puzzle.adding(game.moves or ()), nearest.value)
    wrong = tuple(queen for queen in enumerate(nearest.value) if queen in game.crosses)
    crosses = "the cross" if len(wrong) == 1 else "the crosses"
    cure = f"there is one without {crosses} on {names(wrong, game.puzzle.n)}"
    answer = _answer(game, known, f"your crosses leave no completion, and {cure}")
    return replace(answer, wrong_crosses=wrong)


def _answer(game: Game, known: HintFacts, reason: str) -> NextStep:
    return NextStep(
        game.puzzle, known.status, known.unique, reason, moves=game.moves, crosses=game.crosses
    )


def _unfinished(game: Game, known: HintFacts, cause: str | None) -> NextStep:
    cause = cause or "the search gave up"
    return replace(_answer(game, known, f"not finished: {cause}"), stopped=cause)
