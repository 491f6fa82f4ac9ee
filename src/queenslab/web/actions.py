"""What the page may ask for. Each action is a call or two of the public API, within limits."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any, Literal, TypeVar

import msgspec

import queenslab
from queenslab.core.answers import Status, Task
from queenslab.core.puzzle import Puzzle, Square
from queenslab.errors import IncompleteError, InputError, require_between, require_one_of
from queenslab.generation.kinds import DifficultyName
from queenslab.runners.comparing.table import Comparison, conclusion, reasons, table
from queenslab.runners.isolation.calls import stream, value_of
from queenslab.runners.isolation.events import Emit
from queenslab.runners.isolation.limits import Limits

T = TypeVar("T")
Json = dict[str, Any]
Work = Callable[[Callable[[Json], None]], None]

MAX_SIZE = 32
SECONDS = 60
RACE_SECONDS = 10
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


class Board(msgspec.Struct):
    puzzle: dict[str, Any]
    moves: list[Square] = []
    crosses: list[Square] = []

    @property
    def given(self) -> Puzzle:
        return playable(Puzzle.from_json(self.puzzle))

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


def playable(puzzle: Puzzle) -> Puzzle:
    puzzle.require_classic("the page")
    if puzzle.n > MAX_SIZE:
        raise InputError(f"the page takes boards up to n={MAX_SIZE}, not n={puzzle.n:,}")
    return puzzle


@cache
def racers() -> list[str]:
    models = queenslab.list_models()
    return [info.name for info in models if not info.missing and info.tasks != (Task.BEST,)]


def read(pasted: Pasted) -> Json:
    try:
        puzzle = queenslab.parse_puzzle(pasted.text, n=pasted.size, base=pasted.base)
    except InputError as error:  # The page has fields and lines where the command line has flags.
        words = str(error).replace("--size", "Size").replace("--base", "Base")
        raise InputError(words.replace("--mark ", "a line mark=")) from None
    return {"puzzle": playable(puzzle).to_json()}


def new(wanted: Wanted) -> Json:
    require_between("the size", wanted.n, 4, MAX_SIZE)
    made = queenslab.generate(
        wanted.n, difficulty=wanted.difficulty, seed=wanted.seed, time_limit=SECONDS
    )
    return {"puzzle": made.puzzle.to_json(), "label": f"{made.difficulty}, seed {made.seed}"}


def text(board: Board) -> Json:
    return {"text": queenslab.format_board(board.given)}


def completions(board: Board) -> Json:
    step = queenslab.next_step(board.given, time_limit=SECONDS)
    return {"status": step.status, "unique": step.unique}


def hint(board: Board) -> Json:
    return queenslab.next_step(board.given, moves=board.moves, time_limit=SECONDS).to_json()


def check(board: Board) -> Json:
    found = queenslab.explain(board.given, moves=board.moves, time_limit=SECONDS)
    is_crossed_out = False
    if found.status is Status.SOLVED and board.crosses:
        crossed = queenslab.solve(board.in_view.adding(blocks=board.crosses), time_limit=SECONDS)
        is_crossed_out = crossed.status is Status.IMPOSSIBLE
    return found.to_json() | {"is_crossed_out": is_crossed_out}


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
            tell({"run": dict(zip(*table(alone), strict=True))})

        found = queenslab.compare(
            puzzle, task, models=asked.models, time_limit=RACE_SECONDS, on_run=on_run
        )
        notes: Iterable[str] = [*reasons(found), *(each.message for each in found.disputes)]
        tell({"verdict": found.verdict, "conclusion": conclusion(found), "notes": notes})

    return work


def trace(board: Board) -> str:
    """In a child, which can be cancelled and does not slow the hints."""
    traced = stream(partial(_trace_page, board.in_view), Limits(SECONDS))
    return str(value_of(traced, "no trace was made"))


def _trace_page(puzzle: Puzzle, emit: Emit) -> str:
    return queenslab.trace_page(puzzle, limit=TRACE_STEPS)


BY_NAME: dict[str, tuple[type, Callable[[Any], Json]]] = {
    "read": (Pasted, read),
    "new": (Wanted, new),
    **{action.__name__: (Board, action) for action in (text, completions, hint, check, answer)},
}
