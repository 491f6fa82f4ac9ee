"""A job for a model, and the events that it reports while it works."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from queenslab._util.stable_random import MAX_SEED
from queenslab.core.answers import Result, Status, Task
from queenslab.core.puzzle import Puzzle, Solution
from queenslab.errors import InputError, require_between
from queenslab.models.contract import Effort
from queenslab.runners.isolation.events import batched, superseding
from queenslab.runners.loading.functions import Function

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
    limit: int | None = None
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

    def __post_init__(self) -> None:
        require_between("threads", self.threads, 1, MAX_THREADS)
        require_between("the seed", self.seed, 0, MAX_SEED)
        if self.limit is not None and not (hasattr(self.limit, "__index__") and self.limit > 0):
            raise InputError(f"the limit must be a whole number, at least 1, not {self.limit!r}")

    def result(self, status: Status, **fields: Any) -> Result:
        return Result(self.puzzle, self.task, self.model, status=status, **fields)


class Chosen(NamedTuple):
    """This model is the one at work."""

    model: str


class Loaded(NamedTuple):
    """What the model says of itself. The fields are those of `Result`."""

    reduced: bool
    model_version: str | None


class Sized(NamedTuple):
    size: Effort


@batched
class Found(NamedTuple):
    """A solution that was visited, for the checker. A fundamental `list` gives its class's size."""

    board: Solution
    class_size: int | None = None


@superseding
class Tally(NamedTuple):
    """How many a `count` job has found so far."""

    at_least: int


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
