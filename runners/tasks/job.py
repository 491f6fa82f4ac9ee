"""A job for a model, and the events that it reports while it works."""

import os
import sys
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from queenslab._util.stable_random import MAX_SEED
from queenslab.core.answers import Result, Status, Task
from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError, require_between
from queenslab.runners.isolation.events import batched, stamped, superseding
from queenslab.runners.isolation.limits import NO_LIMITS, Limits
from queenslab.runners.loading.functions import Function
from queenslab.runners.loading.spec import is_users_own

MAX_THREADS = 1024
INSPECTION = "inspection"
"""Stands for the model where none ran, because the puzzle needed no search."""


def all_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@dataclass(frozen=True)
class Job:
    puzzle: Puzzle
    task: Task
    model: str = "auto"
    threads: int = 1
    seed: int = 0
    fundamental: bool = False
    """Count or list classes under the symmetries that the puzzle keeps."""
    limits: Limits = NO_LIMITS
    max_boards: int | None = None
    """List no more than this many."""
    prefix: tuple[int, ...] = ()
    """Resume `first`: the last `Prefix` that this puzzle reported."""
    done_units: Mapping[int, int] = field(default_factory=dict)
    """Resume `count`: the subtotal of each unit that is already counted."""
    only_units: Collection[int] | None = None
    """Count just these units. The answer is then unknown: the subtotals are the result."""
    scheme: str | None = None
    """The `Planned.scheme` that `done_units` and `only_units` refer to."""
    function: Function | None = None
    """The user's own, if `model` is only its name."""
    maximize: bool = False

    def __post_init__(self) -> None:
        require_between("threads", self.threads, 1, MAX_THREADS)
        require_between("the seed", self.seed, 0, MAX_SEED)
        if self.task.optimizes and not self.puzzle.weights:
            raise InputError(
                f"the task {self.task} needs weights: give --weights FILE, or a puzzle that has"
                " them, such as one from queenslab generate 8 --kind weighted"
            )
        if self.maximize and not self.task.optimizes:
            raise InputError(f"maximize goes with the task best, not {self.task}")
        if self.max_boards is not None:
            require_between("the limit", self.max_boards, 1, sys.maxsize)

    def result(self, status: Status = Status.UNKNOWN, **fields: Any) -> Result:
        """An answer to this job, with these fields."""
        fields.setdefault("model", self.model)
        fields |= {"task": self.task, "fundamental": self.fundamental}
        fields["claimed"] = is_users_own(fields["model"])
        if self.task.optimizes:
            fields = {"optimal": False, "maximize": self.maximize, "improvements": ()} | fields
        return Result(puzzle=self.puzzle, status=status, **fields)


@superseding
class Tally(NamedTuple):
    """How many a `count` job has found so far."""

    at_least: int


@stamped
class Improved(NamedTuple):
    """The board of the last `Found` is the best so far."""

    cost: int
    seconds: float = 0.0


@superseding
class Bounded(NamedTuple):
    """No solution is better than this."""

    bound: int


class Planned(NamedTuple):
    """The count is a sum over this many units."""

    scheme: str
    total: int


@batched
class UnitDone(NamedTuple):
    unit: int
    subtotal: int


class Prefix(NamedTuple):
    """No solution comes before these columns in the first empty rows."""

    columns: Sequence[int]
    is_proved: bool = True
    """Whether a solution is known to start with them, so that the first one does."""


class Resumed(NamedTuple):
    """How much of the job a checkpoint held."""

    units: int
    rows: int
