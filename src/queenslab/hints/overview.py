"""Whether a puzzle has one completion, which queens are forced, and which squares are dead."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from queenslab._util.codec import json_object
from queenslab._util.text import counted
from queenslab.core.answers import Status
from queenslab.core.puzzle import Puzzle, Solution, Square
from queenslab.hints.backbone import find_backbone
from queenslab.hints.display import Diagram, Displayed
from queenslab.hints.facts import HintFacts, verdict
from queenslab.hints.rating import Difficulty, Rating
from queenslab.hints.wording import names, why
from queenslab.models.reduced import Reduced
from queenslab.notations import PuzzleLike, as_puzzle
from queenslab.runners.auto.sat_solver import SAT_IMPORTS
from queenslab.runners.isolation.calls import stream
from queenslab.runners.isolation.events import Emit, Progress, ignore
from queenslab.runners.isolation.limits import Limits

_MEANINGS = {"!": "forced", "o": "possible", "x": "dead", "?": "undecided"}


@dataclass(frozen=True)
class Hint(Displayed):
    """All that is listed is proved. A square is open if it is neither attacked nor blocked."""

    puzzle: Puzzle
    status: Status
    unique: bool | None
    """Whether there is exactly one completion. None if undecided."""
    forced: tuple[Square, ...]
    """The queens, givens aside, that every completion has."""
    dead: tuple[Square, ...]
    """The open squares that no completion uses."""
    undecided: tuple[Square, ...]
    """The open squares that were not settled within the limits."""
    solution: Solution | None
    second: Solution | None
    heatmap: Mapping[Square, int] | None = None
    """The completions through each open square: lower bounds unless `count` is known."""
    count: int | None = None
    """The number of completions, if a heat map was asked for and finished."""
    stopped: str | None = None
    """What cut the work short. None if the hint is complete."""
    difficulty: Difficulty | None = None
    """Only a puzzle with exactly one completion has it, and a `score` to sort by."""
    score: float | None = None
    reason: str | None = None
    """The theorem that rules out a completion, if one does. Past 200 empty rows, `dead` is then
    too long to list, and stays empty."""

    _not_in_json = "heatmap", "count"

    @property
    def complete(self) -> bool:
        return self.stopped is None

    def to_json(self) -> dict[str, Any]:
        answer = {"n": self.puzzle.n, **json_object(self)}
        if self.heatmap is not None:
            answer["count"] = self.count
            answer["heatmap"] = [[*square, number] for square, number in self.heatmap.items()]
        return answer

    def _parts(self) -> Iterator[Diagram | str]:
        n = self.puzzle.n
        title = verdict(self.puzzle, self.status, self.unique)
        board = Diagram(self.puzzle, title, attackers=self.puzzle.queens)
        if self.status is Status.IMPOSSIBLE:
            yield board
            if self.reason:
                yield why(self.reason, ())
            return
        yield self._marked(board) if self.heatmap is None else self._heated(board, self.heatmap)
        so_far = " so far" if self.undecided else ""
        yield f"Forced queens{so_far}: {names(self.forced, n) or 'none'}"
        yield f"Dead squares{so_far}: {names(self.dead, n) or 'none'}"
        if self.difficulty and self.score:
            yield Rating(self.difficulty, self.score).describe()
        if self.undecided:
            yield f"Undecided: {counted(len(self.undecided), 'square')}"
        if self.second is not None and self.heatmap is None:
            yield Diagram(self.puzzle, "One completion:", self.solution)
            yield Diagram(self.puzzle, "A second completion:", self.second)
        if self.stopped:
            yield f"Not finished: {self.stopped}"

    def _marked(self, board: Diagram) -> Diagram:
        marks = dict.fromkeys(Reduced(self.puzzle).squares(), "o")
        for squares, mark in (self.dead, "x"), (self.undecided, "?"), (self.forced, "!"):
            marks |= dict.fromkeys(squares, mark)
        used = set(marks.values())
        key = ", ".join(f"{mark} {meaning}" for mark, meaning in _MEANINGS.items() if mark in used)
        return replace(board, marks=marks, highlight=self.forced, key=key)

    def _heated(self, board: Diagram, heatmap: Mapping[Square, int]) -> Diagram:
        if self.count is None:
            dead = set(self.dead)
            marks = {
                square: "0" if square in dead else f"{number}+"
                for square, number in heatmap.items()
            }
            key = "at least this many completions go through each square"
        else:
            marks = {square: str(number) for square, number in heatmap.items()}
            key = f"how many of the {counted(self.count, 'completion')} go through each square"
        hottest = max([1, *heatmap.values()])
        shades = {square: number / hottest for square, number in heatmap.items()}
        return replace(board, marks=marks, shades=shades, key=key, attackers=())


def hint(
    puzzle: PuzzleLike,
    *,
    heatmap: bool = False,
    time_limit: float | None = None,
    memory_limit: float | None = None,
) -> Hint:
    """Unique or not, how hard, forced queens and dead squares. A limit leaves some undecided.

    >>> hint(Puzzle(8, queens=[(3, 3), (4, 1)])).forced
    ((0, 4),)
    """
    return find_hint(as_puzzle(puzzle), heatmap, Limits(time_limit, memory_limit))


def find_hint(puzzle: Puzzle, heatmap: bool, limits: Limits, emit: Emit = ignore) -> Hint:
    known = HintFacts(puzzle)
    if not known.theorem:
        work = partial(find_backbone, puzzle, heatmap)
        for message in stream(work, limits, imports=SAT_IMPORTS):
            known.note(message)
            emit(_progress(known))
    heat = known.heat if heatmap else None
    count = heat.total if heat and heat.is_final else None
    counts = {square: heat.counts[square] if heat else 0 for square in known.open}
    lacks_count = heatmap and count is None
    lacks_rating = known.unique and known.rating is None
    stopped = None
    if known.unique is None or known.undecided or lacks_count or lacks_rating:
        stopped = known.stopped or "the search gave up"
    difficulty, score = known.rating or (None, None)
    return Hint(
        puzzle=puzzle,
        status=known.status,
        unique=known.unique,
        forced=tuple(known.forced()),
        dead=tuple(sorted(known.dead)),
        undecided=tuple(sorted(known.undecided)),
        solution=known.boards[0] if known.boards else None,
        second=known.boards[1] if len(known.boards) > 1 else None,
        heatmap=counts if heatmap else None,
        count=count,
        stopped=stopped,
        difficulty=difficulty,
        score=score,
        reason=known.theorem,
    )


def _progress(known: HintFacts) -> Progress:
    if known.heat:
        return Progress("completions counted", known.heat.total)
    settled = len(known.open) - len(known.undecided)
    return Progress("squares settled", settled, len(known.open))
