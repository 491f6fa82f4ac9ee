"""The whole way to the solution, one deduction at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from queenslab._util.codec import json_object
from queenslab._util.text import counted, template_environment
from queenslab.checking.board import require_solution
from queenslab.core.answers import Status
from queenslab.core.names import square_name
from queenslab.core.puzzle import Puzzle, Solution, Square
from queenslab.errors import InputError
from queenslab.hints.budget import Budget
from queenslab.hints.display import CROSS, Diagram, Displayed
from queenslab.hints.facts import verdict
from queenslab.hints.guiding import walk_through
from queenslab.hints.next_step import NextStep, no_step
from queenslab.hints.player import Game, Moves
from queenslab.hints.rating import Difficulty, Rating
from queenslab.hints.steps import HintStep
from queenslab.hints.wording import names, why
from queenslab.notations import PuzzleLike, draw_svg
from queenslab.runners.isolation.limits import Limits

MAX_PAGE_SIZE = 32
_MAX_SIZE_FOR_THREE_COLUMNS = 9
_MAX_NAMED_IN_HEADING = 6
_LOOKED_AT = "\N{WHITE CIRCLE}"  # A frame alone is hard to see in a grey print.
_NEW_CROSS = "\N{MULTIPLICATION X}"


@dataclass(frozen=True)
class Walkthrough(Displayed):
    """With `moves` or `crosses`, it starts from those, and rates what is left to do."""

    puzzle: Puzzle
    status: Status
    unique: bool | None
    steps: tuple[HintStep, ...]
    difficulty: Difficulty | None
    """Only a puzzle with exactly one completion has it, and a `score` to sort by."""
    score: float | None
    moves: tuple[Square, ...] | None
    crosses: tuple[Square, ...]
    solution: Solution | None = None
    """Where the steps end."""
    obstacle: NextStep | None = None
    """If there is no completion: the moves or crosses that are to blame, if any are."""
    stopped: str | None = None
    """What cut the work short, if anything did."""

    _not_in_json = ("solution",)  # With it, the object would read back as a solved board.

    @property
    def complete(self) -> bool:
        return self.stopped is None

    def to_json(self) -> dict[str, Any]:
        return {"n": self.puzzle.n, **json_object(self)}

    def to_html(self) -> str:
        """One self-contained page to print, with a board for each step."""
        refuse_if_no_page(self.puzzle.n)
        page = template_environment("queenslab.hints").get_template("steps.html")
        headings = [self._short_heading(step) for step in self.steps]
        return page.render(
            title=self._title(),
            rating=self._rating(),
            steps=list(zip(self.steps, headings, self._boards(), strict=True)),
            columns=3 if self.puzzle.n <= _MAX_SIZE_FOR_THREE_COLUMNS else 2,
            has_supposed=any(step.supposed for step in self.steps),
            without_steps="" if self.steps else self._repr_html_(),
            stopped=self.stopped,
        )

    def _parts(self) -> Iterator[Diagram | str]:
        if self.obstacle:
            yield from self.obstacle._parts()
            return
        yield Diagram(self.puzzle, self._title(), moves=self.moves or (), crosses=self.crosses)
        if rating := self._rating():
            yield rating
        for number, step in enumerate(self.steps, start=1):
            yield f"Step {number}: {self._heading(step)}"
            yield why(step.text, step.inferences)
        if self.solution:
            yield Diagram(self.puzzle, "One completion:", self.solution)
        if self.stopped:
            yield f"Not finished: {self.stopped}"

    def _title(self) -> str:
        return verdict(self.puzzle, self.status, self.unique, self.moves, self.crosses)

    def _rating(self) -> str:
        if self.difficulty is None or self.score is None:
            return ""
        steps = counted(len(self.steps), "step")
        rating = Rating(self.difficulty, self.score).describe()
        return f"{rating}, in {steps}" if self.complete else rating

    def _heading(self, step: HintStep) -> str:
        if step.places:
            return f"place a queen on {square_name(step.places, self.puzzle.n)}"
        return f"rule out {names(step.closes, self.puzzle.n)}"

    def _short_heading(self, step: HintStep) -> str:
        """For a step whose board is beside it."""
        if not step.places and len(step.closes) > _MAX_NAMED_IN_HEADING:
            return f"rule out {counted(len(step.closes), 'square')}"
        return self._heading(step)

    def _boards(self) -> Iterator[str]:
        """Each shows the queens and closed squares so far, and what its own step looks at."""
        queens = list(self.moves or ())
        start = Diagram(self.puzzle, "", moves=queens, attackers=[*self.puzzle.queens, *queens])
        closed = {*start.attacked(), *self.crosses}
        for step in self.steps:
            marks = dict.fromkeys(closed, CROSS)
            if not step.places:
                marks |= dict.fromkeys(step.focus, _LOOKED_AT)
            marks |= dict.fromkeys(step.closes, _NEW_CROSS)
            marks |= {queen: f"Q{turn}" for turn, queen in enumerate(step.supposed, start=1)}
            if step.places:
                queens.append(step.places)
            yield draw_svg(self.puzzle, marks=marks, highlight=step.focus, moves=queens)
            closed.update(step.closes)


def walkthrough(
    puzzle: PuzzleLike,
    *,
    moves: Moves = None,
    crosses: Moves = None,
    time_limit: float | None = None,
    memory_limit: float | None = None,
) -> Walkthrough:
    """Every step to the solution, each the simplest there is. A limit keeps those found.

    >>> [step.places for step in walkthrough(Puzzle(4, queens=[(0, 1)])).steps]
    [(1, 3), (2, 0), (3, 2)]
    """
    game = Game.of(puzzle, moves, crosses)
    budget = Budget(Limits(time_limit, memory_limit))
    known = budget.consult(walk_through, game)
    difficulty, score = known.rating or (None, None)
    steps = tuple(known.steps)
    found = Walkthrough(
        puzzle=game.puzzle,
        status=known.status,
        unique=known.unique,
        steps=steps,
        difficulty=difficulty,
        score=score,
        moves=game.moves,
        crosses=game.crosses,
    )
    if known.status is Status.IMPOSSIBLE:
        obstacle = no_step(game, known, budget)
        return replace(found, obstacle=obstacle, stopped=obstacle.stopped)
    queens = [*game.in_view.queens, *(step.places for step in steps if step.places)]
    if known.status is Status.UNKNOWN or len(queens) < game.puzzle.n:
        return replace(found, stopped=known.stopped or "the search gave up")
    solution = tuple(column for _, column in sorted(queens))
    require_solution(game.in_view, solution)
    return replace(found, solution=solution)


def refuse_if_no_page(n: int) -> None:
    if n > MAX_PAGE_SIZE:
        raise InputError(f"a page of steps takes boards up to n={MAX_PAGE_SIZE}, not n={n:,}")
