"""New puzzles, the same for the same seed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from typing import Any, Literal, TypedDict, Unpack

from queenslab._util.stable_random import MAX_SEED
from queenslab._util.text import counted
from queenslab.checking.board import require_solution
from queenslab.checking.published import has_solution
from queenslab.core import families
from queenslab.core.puzzle import CLASSIC, Puzzle, Solution
from queenslab.core.region_puzzles import MAX_REGIONS_SIZE
from queenslab.errors import IncompleteError, InputError, require_between, require_one_of
from queenslab.generation.unique import (
    UniquePuzzle,
    make_region_puzzles,
    make_unique_puzzles,
    patience,
)
from queenslab.hints.deductions import Technique
from queenslab.hints.display import Diagram, Displayed
from queenslab.runners.auto.sat_solver import SAT_IMPORTS
from queenslab.runners.isolation.calls import stream
from queenslab.runners.isolation.events import Emit, Ending, Progress, ignore
from queenslab.runners.isolation.limits import NO_LIMITS, Limits

MAX_UNIQUE_SIZE = 100
MAX_COUNT = 10_000

KindName = Literal["unique", "random", "blocked", "diagonals", "regions", "weighted"]
DifficultyName = Literal["easy", "medium", "hard", "expert"]


class Difficulty(StrEnum):
    """The hardest reasoning that a puzzle needs. docs/puzzles.md defines each."""

    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
    EXPERT = "expert"


_TECHNIQUE = dict(zip(Difficulty, Technique, strict=True))
_DIFFICULTY = {technique: difficulty for difficulty, technique in _TECHNIQUE.items()}
_KINDS_OPTIONS = {
    "unique": {"difficulty", "rules"},
    "regions": {"difficulty"},
    "weighted": {"rules"},
    "random": {"queens"},
    "blocked": {"blocks", "min_open", "rules"},
    "diagonals": {"diagonals", "min_open", "rules"},
}


class Request(TypedDict, total=False):
    """The keywords of `generate`. None stands for the default."""

    kind: KindName
    """Default: "unique", one completion and no superfluous given."""
    seed: int
    rules: str | None
    difficulty: Difficulty | DifficultyName | None
    queens: int | None
    blocks: int | None
    diagonals: int | None
    min_open: int | None
    time_limit: float | None
    """Seconds for all of the puzzles together."""


@dataclass(frozen=True)
class Generated(Displayed):
    """Only the kinds "unique" and "regions" have a difficulty and a known solution."""

    puzzle: Puzzle
    kind: KindName
    seed: int
    difficulty: Difficulty | None = None
    solution: Solution | None = None

    def describe(self) -> str:
        return (
            f"{self.puzzle.describe()}: {self.difficulty or f'kind {self.kind}'}, seed {self.seed}"
        )

    def to_json(self) -> dict[str, Any]:
        """The puzzle object, with remarks that readers of it ignore."""
        remarks: dict[str, Any] = {"kind": self.kind, "seed": self.seed}
        if self.difficulty and self.solution:
            remarks |= {"difficulty": self.difficulty.value, "solution": list(self.solution)}
        return self.puzzle.to_json() | remarks

    def _parts(self) -> Iterator[Diagram | str]:
        yield Diagram(self.puzzle, self.describe())


def generate(n: int, **request: Unpack[Request]) -> Generated:
    """A new puzzle. Raises IncompleteError if none is found."""
    (generated,) = generate_many(n, 1, **request)
    return generated


def generate_many(n: int, count: int, **request: Unpack[Request]) -> Iterator[Generated]:
    """New puzzles, as they are found. Raises IncompleteError after the last, if it is too few."""
    return produce(n, count, request)


def produce(n: int, count: int, request: Request, emit: Emit = ignore) -> Iterator[Generated]:
    if unknown := request.keys() - Request.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    kind, seed = request.get("kind", "unique"), request.get("seed", 0)
    _refuse_other_kinds_options(kind, request)
    require_between("the count", count, 1, MAX_COUNT)
    require_between("the seed", seed, 0, MAX_SEED)
    if request.get("rules") == "regions":
        raise InputError("for a region puzzle, give --kind regions")
    empty = Puzzle(n, rules=request.get("rules") or CLASSIC)
    n, limits = empty.n, Limits(request.get("time_limit"))
    if kind not in ("unique", "regions"):
        seeds = [(seed + index) % (MAX_SEED + 1) for index in range(count)]
        return _family_members(partial(_on, empty, _family(n, kind, request)), kind, seeds, limits)
    smallest, largest = (4, MAX_REGIONS_SIZE) if kind == "regions" else (1, MAX_UNIQUE_SIZE)
    require_between("the size of a puzzle with one completion", n, smallest, largest)
    if has_solution(n, empty.rules) is False:
        board = f"{n}x{n} board" if empty.is_classic else f"{n}x{n} {empty.rules} board"
        raise InputError(f"the {board} has no solution, so no puzzle has one completion")
    level = request.get("difficulty")
    if level is not None:
        require_one_of("difficulty", level, Difficulty)
    return _unique(empty, kind, count, Difficulty(level) if level else None, seed, limits, emit)


def _refuse_other_kinds_options(kind: str, request: Request) -> None:
    require_one_of("kind", kind, _KINDS_OPTIONS)
    for option, value in request.items():
        owners = [name for name, options in _KINDS_OPTIONS.items() if option in options]
        if value is not None and owners and kind not in owners:
            flag = option.replace("_", "-")
            raise InputError(f"--{flag} goes with --kind {' or '.join(owners)}, not {kind}")


def _unique(
    empty: Puzzle,
    kind: KindName,
    count: int,
    level: Difficulty | None,
    seed: int,
    limits: Limits,
    emit: Emit,
) -> Iterator[Generated]:
    make = make_region_puzzles if kind == "regions" else make_unique_puzzles
    work = partial(make, empty, count, _TECHNIQUE[level] if level else None, seed)
    made = 0
    for message in stream(work, limits, imports=SAT_IMPORTS):
        if isinstance(message, UniquePuzzle):
            require_solution(message.puzzle, message.solution)
            made += 1
            difficulty = _DIFFICULTY[message.hardest]
            yield Generated(message.puzzle, kind, seed, difficulty, message.solution)
        elif isinstance(message, Progress):
            emit(message)
        elif isinstance(message, Ending) and made < count:
            advice = "another size or difficulty" if level else "a larger board"
            cause = f"{patience(empty.n):,} candidates in a row gave nothing new; try {advice}"
            raise _shortfall(made, count, f"{level or 'different'} puzzle", message.reason or cause)


def _family(n: int, kind: KindName, request: Request) -> Callable[[int], Puzzle]:
    """The maker of a puzzle from a seed. By default about half of them have a completion."""
    chosen = {key: value for key, value in request.items() if value is not None}

    def option(name: str, default: Any) -> Any:
        return chosen.get(name, default)

    if kind == "weighted":
        return partial(families.random_weights, n)
    if kind == "random":
        queens = option("queens", families.hard_amount("completion", n))
        return partial(families.random_completion, n, queens)
    if kind == "diagonals":
        diagonals = option("diagonals", families.hard_amount(kind, n))
        min_open = option("min_open", min(n, 4))
        return partial(families.excluded_diagonals, n, diagonals, min_open=min_open)
    # CSPLib's instances seldom leave fewer than two open squares in a line.
    blocks = option("blocks", None if "min_open" in chosen else families.hard_amount(kind, n))
    return partial(families.blocked_queens, n, option("min_open", min(n, 2)), blocks=blocks)


def _on(empty: Puzzle, make: Callable[[int], Puzzle], seed: int) -> Puzzle:
    return make(seed) if empty.is_classic else make(seed).joined(empty)


def _family_members(
    make: Callable[[int], Puzzle], kind: KindName, seeds: list[int], limits: Limits
) -> Iterator[Generated]:
    # Plain Python hears Ctrl-C, so only a time limit needs a child process.
    messages = (
        map(make, seeds)
        if limits == NO_LIMITS
        else stream(partial(_emit_each, make, seeds), limits)
    )
    made = 0
    for message in messages:
        if isinstance(message, Puzzle):
            yield Generated(message, kind, seeds[made])
            made += 1
        elif isinstance(message, Ending) and made < len(seeds):
            if message.raised:
                raise message.raised(message.reason)
            raise _shortfall(made, len(seeds), "puzzle", message.reason)


def _emit_each(make: Callable[[int], Puzzle], seeds: list[int], emit: Emit) -> None:
    for seed in seeds:
        emit(make(seed))


def _shortfall(made: int, count: int, noun: str, cause: str | None) -> IncompleteError:
    found = f"only {counted(made, noun)} of {count:,}" if made else f"no {noun}"
    return IncompleteError(f"found {found.replace('no different', 'no')}: {cause}")
