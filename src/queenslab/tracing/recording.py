"""A search recorded step by step, and the effort that it adds up to."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from typing import Any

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
from queenslab.models.contract import GaveUp, Settings
from queenslab.models.reduced import Reduced
from queenslab.models.steps import Action, Step
from queenslab.notations import PuzzleLike, as_puzzle
from queenslab.tracing.strategies import (
    LOCAL_SEARCHES,
    Strategy,
    ValueOrder,
    model_of,
    read_strategy,
)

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
    """The steps of one search. Its totals count only these steps, even if it was `cut`."""

    puzzle: Puzzle
    strategy: Strategy
    steps: tuple[Step, ...]
    solutions: tuple[Solution, ...]
    complete: bool
    """Whether the search covered every possibility. A local search never does."""
    cut: bool = False
    """Whether the step limit ended the trace."""
    reason: str | None = None
    """Why the search ended early, or was not needed."""
    values: ValueOrder = ValueOrder.LEFT
    options: str = ""
    """The options that were set for a local search, such as "sideways=100"."""
    effort: Mapping[str, int] = field(default_factory=dict, compare=False)
    """The model's own counters, as a race gives them. Empty if `cut`."""
    _not_in_json = "options", "effort"

    def to_json(self) -> dict[str, Any]:
        data = super().to_json()
        if self.options:
            data["options"] = self.options
        return data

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

        def effort_at(depth: int) -> DepthEffort:
            placements = seen[Action.PLACE, depth] + seen[Action.MOVE, depth]
            return DepthEffort(
                depth,
                nodes=1 if depth == 0 else placements,
                rejections=seen[Action.REJECT, depth],
                dead_ends=seen[Action.DEAD_END, depth],
                solutions=seen[Action.SOLUTION, depth],
            )

        deepest = max((depth for _, depth in seen), default=0)
        return tuple(map(effort_at, range(deepest + 1)))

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
    A local search takes its model's options, as in "hillclimb:sideways=100".
    """
    puzzle = as_puzzle(puzzle)
    strategy, options = read_strategy(strategy)
    _refuse_bad_request(puzzle, values, limit)
    model = model_of(strategy, options, ValueOrder(values))
    trace_of = partial(Trace, puzzle, strategy, values=ValueOrder(values), options=options)
    reduced = Reduced(puzzle)
    if obstacle := reduced.obstacle():
        return trace_of(steps=(), solutions=(), complete=True, reason=obstacle)

    steps: list[Step] = []
    wants_all = not first and strategy not in LOCAL_SEARCHES

    def record(step: Step) -> None:
        if len(steps) == limit:
            raise _Cut
        steps.append(step)

    module = import_module(model.module)
    built = module.build(reduced, **model.keywords)
    settings = Settings(wants_all=wants_all, seed=seed, on_step=record)
    reason = None
    cut = False
    try:
        effort = module.search(built, lambda board: wants_all, settings)
    except _Cut:
        cut = True
        effort = {}
        reason = f"cut at the limit of {counted(limit, 'step')}"
    except GaveUp as gave_up:
        effort = gave_up.effort
        reason = f"{gave_up}, which proves nothing"
    solutions = tuple(_solutions(puzzle, steps))
    if solutions and not wants_all:
        reason = "stopped at the first solution"
    return trace_of(
        tuple(steps), solutions, complete=reason is None, cut=cut, reason=reason, effort=effort
    )


class _Cut(Exception):
    """Ends a search that has more steps than the limit."""


def _refuse_bad_request(puzzle: Puzzle, values: str, limit: int) -> None:
    require_one_of("value order", values, ValueOrder)
    require_between("the limit", limit, 1, MAX_STEPS)
    if puzzle.n > MAX_TRACED_SIZE:
        raise UnsupportedError(f"trace takes boards up to n={MAX_TRACED_SIZE}, not n={puzzle.n:,}")


def _solutions(puzzle: Puzzle, steps: Sequence[Step]) -> Iterator[Solution]:
    """Replay the steps, so that the checker sees the very boards that they show."""
    board = dict(puzzle.queens)
    for step in steps:
        if step.action in (Action.PLACE, Action.MOVE):
            assert step.row is not None and step.column is not None
            board[step.row] = step.column
        elif step.queens:
            board.update(step.queens)
        elif step.action is Action.SOLUTION:
            solution = tuple(board[row] for row in range(puzzle.n))
            require_solution(puzzle, solution, "the trace")
            yield solution
