"""A search recorded step by step, and the effort that it adds up to."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from queenslab._util.codec import Plain
from queenslab._util.text import counted, picture
from queenslab.checking.board import require_solution
from queenslab.core.answers import Status
from queenslab.core.puzzle import Puzzle, Solution
from queenslab.errors import (
    UnsupportedError,
    require_between,
    require_one_of,
)
from queenslab.models.reduced import Reduced
from queenslab.notations import PuzzleLike, as_puzzle
from queenslab.tracing.steps import Action, Step
from queenslab.tracing.strategies import MAX_STARTS, Strategy, ValueOrder, search

DEFAULT_STEPS = 100_000
MAX_STEPS = 1_000_000
MAX_TRACED_SIZE = 32


@dataclass(frozen=True)
class DepthEffort:
    """What happened with this many queens placed. The starting board is the node at depth 0."""

    depth: int
    nodes: int
    rejections: int
    dead_ends: int
    solutions: int


@dataclass(frozen=True)
class Trace(Plain):
    """The steps of one search. Every total is of these steps, so of a part if `cut`."""

    puzzle: Puzzle
    strategy: Strategy
    steps: tuple[Step, ...]
    solutions: tuple[Solution, ...]
    complete: bool
    """Whether the search covered every possibility. Min-conflicts never does."""
    cut: bool = False
    """Whether the step limit ended the trace."""
    reason: str | None = None
    """Why the search ended early, or was not needed."""
    values: ValueOrder = ValueOrder.LEFT

    def _repr_html_(self) -> str | None:
        return picture(self)

    @property
    def status(self) -> Status:
        if self.solutions:
            return Status.SOLVED
        return Status.IMPOSSIBLE if self.complete else Status.UNKNOWN

    @property
    def placements(self) -> int:
        """How often a queen was put on a square, moves included."""
        return self._count(Action.PLACE, Action.MOVE)

    @property
    def rejections(self) -> int:
        return self._count(Action.REJECT)

    @property
    def removals(self) -> int:
        return self._count(Action.REMOVE)

    @property
    def dead_ends(self) -> int:
        return self._count(Action.DEAD_END)

    @property
    def depths(self) -> tuple[DepthEffort, ...]:
        seen = Counter((step.action, step.depth) for step in self.steps)
        return tuple(
            DepthEffort(
                depth,
                seen[Action.PLACE, depth] + seen[Action.MOVE, depth] if depth else 1,
                seen[Action.REJECT, depth],
                seen[Action.DEAD_END, depth],
                seen[Action.SOLUTION, depth],
            )
            for depth in range(max((depth for _, depth in seen), default=0) + 1)
        )

    def _count(self, *actions: Action) -> int:
        return sum(step.action in actions for step in self.steps)


def trace(
    puzzle: PuzzleLike,
    strategy: Strategy | str = Strategy.PLAIN,
    *,
    first: bool = False,
    limit: int = DEFAULT_STEPS,
    seed: int = 0,
    values: ValueOrder | str = ValueOrder.LEFT,
) -> Trace:
    """Run a search and record up to `limit` steps. With `first`, stop at the first solution.

    `values` orders a row's squares: from the `left`, from the `middle`, or `least` constraining.
    """
    puzzle = as_puzzle(puzzle)
    puzzle.require_classic("trace")
    _refuse_bad_request(puzzle, strategy, values, limit)
    strategy, values, reduced = Strategy(strategy), ValueOrder(values), Reduced(puzzle)
    if obstacle := reduced.obstacle():
        return Trace(puzzle, strategy, (), (), complete=True, reason=obstacle, values=values)
    running = search(strategy, values, reduced.candidates, puzzle.n, seed)
    if first:
        running = _to_first_solution(running)
    steps = tuple(islice(running, limit))
    solutions = tuple(_solutions(puzzle, steps))
    cut = next(running, None) is not None
    is_local = strategy is Strategy.MINCONFLICTS
    reason = None
    if cut:
        reason = f"cut at the limit of {counted(limit, 'step')}"
    elif solutions and (first or is_local):
        reason = "stopped at the first solution"
    elif is_local:
        reason = f"gave up after {MAX_STARTS} starts, which proves nothing"
    return Trace(puzzle, strategy, steps, solutions, reason is None, cut, reason, values)


def ending(traced: Trace) -> str:
    """How the search ended, in words."""
    found = counted(len(traced.solutions), "solution") if traced.solutions else "no solution"
    if not traced.complete:
        found += " found"
    return f"{found}; {traced.reason or 'the search is complete'}"


def _refuse_bad_request(puzzle: Puzzle, strategy: str, values: str, limit: int) -> None:
    require_one_of("strategy", strategy, Strategy)
    require_one_of("value order", values, ValueOrder)
    require_between("the limit", limit, 1, MAX_STEPS)
    if puzzle.n > MAX_TRACED_SIZE:
        raise UnsupportedError(f"trace takes boards up to n={MAX_TRACED_SIZE}, not n={puzzle.n:,}")


def _to_first_solution(steps: Iterator[Step]) -> Iterator[Step]:
    for step in steps:
        yield step
        if step.action is Action.SOLUTION:
            return


def _solutions(puzzle: Puzzle, steps: tuple[Step, ...]) -> Iterator[Solution]:
    """Replay the steps, so that the checker sees the very boards that they show."""
    board = dict(puzzle.queens)
    for step in steps:
        if step.action in (Action.PLACE, Action.MOVE):
            assert step.row is not None and step.column is not None
            board[step.row] = step.column
        elif step.action is Action.SOLUTION:
            solution = tuple(board[row] for row in range(puzzle.n))
            require_solution(puzzle, solution, "the trace")
            yield solution
