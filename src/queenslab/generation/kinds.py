"""New puzzles, the same for the same seed."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, TypedDict, Unpack

from queenslab._util.stable_random import MAX_SEED
from queenslab._util.text import counted
from queenslab.checking.board import require_solution
from queenslab.checking.published import has_solution
from queenslab.core.puzzle import CLASSIC, RULE_NAMES, Puzzle, Solution
from queenslab.core.region_puzzles import MAX_REGIONS_SIZE
from queenslab.core.theorems import impossible_by_theorem
from queenslab.errors import IncompleteError, InputError, require_between, require_one_of
from queenslab.generation.book import make_puzzles, shares
from queenslab.generation.random_kinds import maker, random_puzzles
from queenslab.generation.unique import UniquePuzzle
from queenslab.hints.display import Diagram, Displayed
from queenslab.hints.rating import Difficulty
from queenslab.runners.auto.sat_solver import SAT_IMPORTS
from queenslab.runners.isolation.calls import stream
from queenslab.runners.isolation.events import Emit, Ending, Progress, ignore
from queenslab.runners.isolation.limits import Limits

MAX_UNIQUE_SIZE = 100
MAX_COUNT = 10_000
_MIN_REGIONS_SIZE = 4

KindName = Literal["unique", "random", "blocked", "diagonals", "regions", "weighted"]
DifficultyName = Literal["easy", "medium", "hard", "expert"]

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
    difficulty: Difficulty | DifficultyName | Sequence[Difficulty | DifficultyName] | None
    """Several share the puzzles equally."""
    queens: int | None
    blocks: int | None
    diagonals: int | None
    min_open: int | None
    time_limit: float | None
    """Seconds for all of the puzzles together."""


@dataclass(frozen=True)
class Generated(Displayed):
    """Only the kinds "unique" and "regions" have a difficulty, a score and a known solution."""

    puzzle: Puzzle
    kind: KindName
    seed: int
    difficulty: Difficulty | None = None
    solution: Solution | None = None
    score: float | None = None

    def describe(self) -> str:
        label = self.difficulty or f"kind {self.kind}"
        return f"{self.puzzle.describe()}: {label}, seed {self.seed}"

    def to_json(self) -> dict[str, Any]:
        """The puzzle object, with remarks that readers of it ignore."""
        remarks: dict[str, Any] = {"kind": self.kind, "seed": self.seed}
        if self.difficulty and self.solution:
            remarks |= {"difficulty": self.difficulty.value, "score": self.score}
            remarks["solution"] = list(self.solution)
        return self.puzzle.to_json() | remarks

    def _parts(self) -> Iterator[Diagram | str]:
        yield Diagram(self.puzzle, self.describe())


def generate(n: int, **request: Unpack[Request]) -> Generated:
    """A new puzzle. Raises IncompleteError if none is found."""
    (generated,) = generate_many(n, 1, **request)
    return generated


def generate_many(n: int, count: int, **request: Unpack[Request]) -> Iterator[Generated]:
    """New puzzles, as they are found. Raises IncompleteError after the last, if it is too few."""
    return produce([n], count, request)


def generate_book(sizes: Iterable[int], count: int, **request: Unpack[Request]) -> list[Generated]:
    """`count` puzzles of these sizes, from the easiest to the hardest.

    Raises IncompleteError if too few are found.
    """
    if not isinstance(sizes, Iterable):
        raise InputError("a book takes a list of sizes; put a single one in brackets")
    return easiest_first(produce(list(dict.fromkeys(sizes)), count, request))


def easiest_first(made: Iterable[Generated]) -> list[Generated]:
    return sorted(made, key=lambda each: each.score or 0)


def puzzle_sizes(rules: str = CLASSIC) -> list[int]:
    """The sizes that have puzzles with one completion, under named rules or "regions".

    Superqueens are taken to have solutions on every board past the published counts.

    >>> puzzle_sizes("toroidal")[:5]
    [1, 5, 7, 11, 13]
    """
    require_one_of("rules", rules, [*RULE_NAMES, "regions"])
    if rules == "regions":
        return list(range(_MIN_REGIONS_SIZE, MAX_REGIONS_SIZE + 1))
    return [n for n in range(1, MAX_UNIQUE_SIZE + 1) if has_solution(n, rules) is not False]


def produce(
    sizes: Sequence[int], count: int, request: Request, emit: Emit = ignore
) -> Iterator[Generated]:
    if unknown := request.keys() - Request.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    kind, seed = request.get("kind", "unique"), request.get("seed", 0)
    _refuse_other_kinds_options(kind, request)
    require_between("the count", count, 1, MAX_COUNT)
    require_between("the seed", seed, 0, MAX_SEED)
    if request.get("rules") == "regions":
        raise InputError("for a region puzzle, give --kind regions")
    if not sizes:
        raise InputError("give at least one size")
    boards = [Puzzle(n, rules=request.get("rules") or CLASSIC) for n in sizes]
    limits = Limits(request.get("time_limit"))
    if kind in ("unique", "regions"):
        levels = _levels(request, count)
        return _unique(_with_puzzles(boards, kind), kind, count, levels, seed, limits, emit)
    if len(boards) > 1:
        raise InputError(f"a range of sizes goes with --kind unique or regions, not {kind}")
    (empty,) = boards
    seeds = [(seed + index) % (MAX_SEED + 1) for index in range(count)]
    puzzles = random_puzzles(maker(empty, kind, request), seeds, limits)
    return (Generated(puzzle, kind, own) for puzzle, own in zip(puzzles, seeds, strict=True))


def _levels(request: Request, count: int) -> Sequence[Difficulty | None]:
    """From the easiest up. None stands for any."""
    asked = request.get("difficulty")
    if asked is None:
        return [None]
    names: list[object] = [asked]  # An empty list too, which is then refused as no difficulty.
    if isinstance(asked, list | tuple) and asked:
        names = list(asked)
    for name in names:
        require_one_of("difficulty", name, Difficulty)
    levels = [level for level in Difficulty if level in names]
    if count < len(levels):
        raise InputError(f"{len(levels)} difficulties need a --count of {len(levels)} or more")
    return levels


def _with_puzzles(boards: list[Puzzle], kind: KindName) -> list[Puzzle]:
    """The empty boards that have a solution. Raises InputError if none has."""
    if kind == "regions":
        smallest, largest = _MIN_REGIONS_SIZE, MAX_REGIONS_SIZE
    else:
        smallest, largest = 1, MAX_UNIQUE_SIZE
    for empty in boards:
        require_between("the size of a puzzle with one completion", empty.n, smallest, largest)
    n, rules = boards[0].n, boards[0].rules
    good = puzzle_sizes(rules)
    if kept := [empty for empty in boards if empty.n in good]:
        return kept
    board = f"{n}x{n} board" if rules == CLASSIC else f"{n}x{n} {rules} board"
    others = ", nor have the others," if len(boards) > 1 else ","
    playable = [size for size in good if size > 1]
    nearest = sorted(playable, key=lambda size: abs(size - n))[:2]
    cause = f"the {board} has no solution{others} so no puzzle has one completion"
    if theorem := impossible_by_theorem(boards[0]):
        cause += f": {theorem}"
    raise InputError(f"{cause}; try n={min(nearest)} or n={max(nearest)}")


def _refuse_other_kinds_options(kind: str, request: Request) -> None:
    require_one_of("kind", kind, _KINDS_OPTIONS)
    for option, value in request.items():
        owners = [name for name, options in _KINDS_OPTIONS.items() if option in options]
        if value is not None and owners and kind not in owners:
            flag = option.replace("_", "-")
            raise InputError(f"--{flag} goes with --kind {' or '.join(owners)}, not {kind}")


def _unique(
    boards: list[Puzzle],
    kind: KindName,
    count: int,
    levels: Sequence[Difficulty | None],
    seed: int,
    limits: Limits,
    emit: Emit,
) -> Iterator[Generated]:
    work = partial(make_puzzles, boards, count, levels, seed, has_regions=kind == "regions")
    made: Counter[Difficulty | None] = Counter()
    for message in stream(work, limits, imports=SAT_IMPORTS):
        if isinstance(message, UniquePuzzle):
            require_solution(message.puzzle, message.solution)
            difficulty, score = message.rating
            made[difficulty] += 1
            yield Generated(message.puzzle, kind, seed, difficulty, message.solution, score)
        elif isinstance(message, Progress):
            emit(message)
        elif isinstance(message, Ending) and made.total() < count:
            raise _too_few(made, count, levels, message.reason)


def _too_few(
    made: Counter[Difficulty | None],
    count: int,
    levels: Sequence[Difficulty | None],
    reason: str | None,
) -> IncompleteError:
    advice = "another size or difficulty" if levels[0] else "a larger board"
    cause = reason or f"many candidates in a row gave nothing new; try {advice}"
    level = levels[0]
    if len(levels) > 1:
        wanted = zip(levels, shares(count, len(levels)), strict=True)
        found = ", ".join(f"{made[each]} of {share} {each}" for each, share in wanted)
    elif made:
        noun = f"{level or 'different'} puzzle"
        found = f"only {counted(made.total(), noun)} of {count:,}"
    else:
        found = f"no {level} puzzle" if level else "no puzzle"
    return IncompleteError(f"found {found}: {cause}")
