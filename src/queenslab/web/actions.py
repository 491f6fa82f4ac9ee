"""What the page may ask for. Each action is a call or two of the public API, within limits."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import Any, Literal, TypeVar

import msgspec

import queenslab
from queenslab.core.answers import Task
from queenslab.core.puzzle import CLASSIC, RULE_NAMES, Puzzle, Square
from queenslab.core.rules import line_name
from queenslab.errors import IncompleteError, InputError, require_between, require_one_of
from queenslab.generation.kinds import DifficultyName
from queenslab.hints.player import Game
from queenslab.hints.wording import line_names
from queenslab.notations.palette import chequer_colours, region_colours
from queenslab.runners.comparing.table import Comparison, conclusion, reasons, table
from queenslab.runners.isolation.calls import stream, value_of
from queenslab.runners.isolation.events import Emit, Progress
from queenslab.runners.isolation.limits import Limits
from queenslab.tracing.page import SEARCHES, every_search, page_of
from queenslab.web.game_text import format_game, parse_game
from queenslab.web.last_game import LastGame, keep
from queenslab.web.puzzles import MAX_SIZE, for_page, from_page

T = TypeVar("T")
Json = dict[str, Any]
Work = Callable[[Callable[[Json], None]], None]
"""A long action. It hands each part of its reply to the function that it is given."""

MIN_NEW_SIZE = 4
SECONDS = 60
"""The time limit of an action."""
RACE_SECONDS = 10
"""That of each model in a race."""
TRACE_STEPS = 20_000


class Pasted(msgspec.Struct):
    text: str
    size: int | None = None
    """For text that names squares only."""
    base: Literal[0, 1] | None = None


class Wanted(msgspec.Struct):
    n: int
    difficulty: DifficultyName | None = None
    seed: int = 0
    rules: str = CLASSIC


class Board(msgspec.Struct):
    puzzle: dict[str, Any]
    moves: list[Square] = []
    crosses: list[Square] = []

    @property
    def given(self) -> Puzzle:
        return from_page(self.puzzle)

    @property
    def in_view(self) -> Puzzle:
        return self.given.adding(self.moves)


class Race(Board):
    models: list[str] = []
    task: Literal["solve", "count"] = "solve"


def decode(kind: type[T], body: bytes | str) -> T:
    try:
        return msgspec.json.decode(body, type=kind)
    except (ValueError, RecursionError) as error:
        raise InputError(f"the request is not understood: {error}") from None


@cache
def racers() -> list[str]:
    models = queenslab.list_models()
    return [info.name for info in models if not info.missing and info.tasks != (Task.BEST,)]


def sizes() -> dict[str, list[int]]:
    """For each kind of rules, the sizes at which the page can make a puzzle."""
    return {
        name: [n for n in queenslab.puzzle_sizes(name) if MIN_NEW_SIZE <= n <= MAX_SIZE]
        for name in [*RULE_NAMES, "regions"]
    }


def read(pasted: Pasted) -> Json:
    try:
        game = parse_game(pasted.text, pasted.size, pasted.base)
    except InputError as error:  # The page has fields and lines where the command line has flags.
        words = str(error).replace("--size", "Size").replace("--base", "Base")
        words = words.replace("--mark ", "a line mark=").replace("--rules ", "a line rules: ")
        raise InputError(words) from None
    return {"puzzle": for_page(game.puzzle), "moves": game.moves, "crosses": game.crosses}


def picture(data: bytes) -> Json:
    from queenslab.notations.pictures import read_picture

    puzzle = read_picture(data)
    return {"puzzle": for_page(puzzle), "regions": _coloured_regions(puzzle)}


def _coloured_regions(puzzle: Puzzle) -> list[list[tuple[str, str]]]:
    colours = region_colours(puzzle)
    return [[(label, colours[label]) for label in row] for row in puzzle.regions]


def new(wanted: Wanted) -> Json:
    require_between("the size", wanted.n, MIN_NEW_SIZE, MAX_SIZE)
    is_regions = wanted.rules == "regions"
    made = queenslab.generate(
        wanted.n,
        kind="regions" if is_regions else "unique",
        rules=None if is_regions else wanted.rules,
        difficulty=wanted.difficulty,
        seed=wanted.seed,
        time_limit=SECONDS,
    )
    return {"puzzle": made.puzzle.to_json(), "label": f"{made.difficulty}, seed {made.seed}"}


def rules(board: Board) -> Json:
    """All that the page knows of the rules: lines, as lists of squares."""
    bare = replace(board.given, queens=(), blocks=(), sums=(), differences=())
    left = queenslab.Reduced(bare)
    needed, others = left.lines()
    return {
        "needed": [
            {"line": line, "name": line_name(line, bare), "squares": squares}
            for line, squares in zip(left.needed_lines(), needed, strict=True)
        ],
        "others": others,
        "regions": _coloured_regions(bare),
        "chequer": chequer_colours(bare),
    }


def text(board: Board) -> Json:
    return {"text": format_game(Game.of(board.given, board.moves, board.crosses))}


def completions(board: Board) -> Json:
    found = queenslab.next_deduction(board.given, time_limit=SECONDS)
    return {"status": found.status, "unique": found.unique}


def difficulty(board: Board) -> Json:
    if not completions(board)["unique"]:  # Then `hint` would settle every square for nothing.
        return {"difficulty": None}
    return {"difficulty": queenslab.hint(board.given, time_limit=SECONDS).difficulty}


def hint(board: Board) -> Json:
    """With `look`: in words, where to look before the reason is shown."""
    puzzle = board.given
    found = queenslab.next_deduction(
        puzzle, moves=board.moves, crosses=board.crosses, time_limit=SECONDS
    )
    look = None
    if found.remove:
        row, _ = found.remove[0]
        look = line_name(("row", row), puzzle)
    elif found.step:
        look = line_names(found.step.lines, puzzle)
    return found.to_json() | {"look": look}


def steps(board: Board) -> Json:
    """From the start, whatever the player has done."""
    return queenslab.walkthrough(board.given, time_limit=SECONDS).to_json()


def why(board: Board) -> Json:
    """For a puzzle with no completion. The answer to what is left of it is not given away."""
    return replace(queenslab.explain(board.given, time_limit=SECONDS), solution=None).to_json()


def answer(board: Board) -> Json:
    """One that keeps the player's moves, if there is one."""
    for puzzle in board.in_view, board.given:
        result = queenslab.solve(puzzle, time_limit=SECONDS)
        if not result.answered:
            raise IncompleteError(f"no answer was found: it {result.reason}")
        if result.solution is not None:
            return {"solution": list(result.solution)}
    return {"solution": None}


def race(asked: Race) -> Work:
    """Checks the request now, so that a bad one is refused before anything is sent."""
    puzzle, task = asked.in_view, Task(asked.task)
    if not asked.models:
        raise InputError("choose at least one model")
    for model in asked.models:
        require_one_of("model", model, racers())

    def work(tell: Callable[[Json], None]) -> None:
        def on_run(run: queenslab.Run) -> None:
            alone = Comparison(puzzle, task, queenslab.Verdict.UNCONFIRMED, (run,), ())
            headings, cells = table(alone)
            tell({"run": dict(zip(headings, cells, strict=True))})

        found = queenslab.compare(
            puzzle, task, models=asked.models, time_limit=RACE_SECONDS, on_run=on_run
        )
        notes = [*reasons(found), *(each.message for each in found.disputes)]
        if asked.moves:  # The models were given those too.
            notes = [note.replace("given queen", "queen") for note in notes]
        tell({"verdict": found.verdict, "conclusion": conclusion(found), "notes": notes})

    return work


def trace(board: Board, publish: Callable[[str], str]) -> Work:
    """In a child, which can be cancelled and does not slow the hints. `publish` gives a link."""
    call = partial(_trace_page, board.in_view)

    def work(tell: Callable[[Json], None]) -> None:
        def on_event(event: object) -> None:
            if isinstance(event, Progress):
                tell({"done": event.done, "total": event.total})

        page = value_of(stream(call, Limits(SECONDS)), "no trace was made", on_event)
        tell({"address": publish(page)})

    return work


def _trace_page(puzzle: Puzzle, emit: Emit) -> str:
    shown = queenslab.trace(puzzle, limit=TRACE_STEPS)
    traces = []
    for each in every_search(shown, limit=TRACE_STEPS):
        traces.append(each)
        emit(Progress("searches", len(traces), len(SEARCHES)))
    return page_of(traces, shown)


BY_NAME: dict[str, tuple[type, Callable[[Any], Json]]] = {
    "read": (Pasted, read),
    "new": (Wanted, new),
    "keep": (LastGame, keep),
    "rules": (Board, rules),
    "text": (Board, text),
    "completions": (Board, completions),
    "difficulty": (Board, difficulty),
    "hint": (Board, hint),
    "steps": (Board, steps),
    "why": (Board, why),
    "answer": (Board, answer),
}
"""The actions that take JSON and reply at once, each with the type of its request."""
