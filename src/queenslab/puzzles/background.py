"""Runs puzzle work in a child process, under the same watch as a model's job.

A SAT solver cannot be interrupted, but its process can be killed. So the work reports each fact
as it is proved, and what has arrived by the limit is what is known.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from queenslab.errors import InputError, UnsupportedError
from queenslab.puzzle import Puzzle
from queenslab.results import Outcome, Status, Task
from queenslab.runners.isolation.child import Child
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.isolation.spare import Spare
from queenslab.runners.isolation.worker import serve
from queenslab.runners.tasks import run
from queenslab.runners.tasks.jobs import Answer, Job, Phase

Report = Callable[[Any], None]
Work = Callable[[Report], Answer | None]
"""A picklable function, such as a `partial` of a module's function."""
Progress = Callable[[str, float, float | None], None]
"""Takes a label, the amount done and the total."""

_spare = Spare(lambda: Child(__name__), max_idle_mb=200)


@dataclass(frozen=True)
class _Errand(Job):
    work: Work = field(kw_only=True)


def follow(work: Work, puzzle: Puzzle, limits: Limits, model: str = "sat") -> Iterator[Any]:
    """What the work reports, and then a `Result`. Closing this kills the child."""
    child = Child(__name__) if limits.memory_mb else _spare.take()
    result = None
    try:
        errand = _Errand(puzzle, Task.SOLVE, model, work=work)
        result = yield from run.follow(child, errand, limits, is_users=False)
    finally:
        if result is not None and result.outcome is Outcome.FINISHED:
            _spare.keep(child)
        else:
            child.kill()
    if result.outcome is Outcome.UNSUPPORTED:
        raise InputError(result.reason)
    yield result


def no_progress(label: str, done: float, total: float | None) -> None:
    """The default `Progress`."""


def main(lifeline: int) -> None:
    """The child's side."""
    import_module("queenslab.models.sat")  # Off the clock.
    serve(lifeline, _perform)


def _perform(job: Job, report: Report, memory_mb: float | None) -> Answer:
    assert isinstance(job, _Errand)
    report(Phase("build"))
    try:
        return job.work(report) or Answer(Status.UNKNOWN)
    except InputError as error:
        raise UnsupportedError(str(error)) from None
