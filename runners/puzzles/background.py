"""Runs puzzle work in a child process, under the same watch as a model's job.

A SAT solver cannot be interrupted, but its process can be killed. So the work reports each fact
as it is proved, and what has arrived by the limit is what is known.
"""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from queenslab.errors import InputError, UnsupportedError
from queenslab.models.jobs import Answer, Job, Phase
from queenslab.puzzle import Puzzle
from queenslab.results import Outcome, Status, Task
from queenslab.runners.isolation import run
from queenslab.runners.isolation.child import Child
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.isolation.worker import serve

Report = Callable[[Any], None]
Work = Callable[[Report], Answer | None]
"""A picklable function, such as a `partial` of a module's function."""
Progress = Callable[[str, float, float | None], None]
"""Takes a label, the amount done and the total."""

_MAX_IDLE_MB = 200
_idle: list[Child] = []


@dataclass(frozen=True)
class _Errand(Job):
    work: Work = field(kw_only=True)


def follow(work: Work, puzzle: Puzzle, limits: Limits, model: str = "sat") -> Iterator[Any]:
    """What the work reports, and then a `Result`. Closing this kills the child."""
    child = Child(__name__) if limits.memory_mb else _idle_or_new_child()
    result = None
    try:
        errand = _Errand(puzzle, Task.SOLVE, model, work=work)
        result = yield from run.follow(child, errand, limits, is_users=False)
    finally:
        is_sound = result is not None and result.outcome is Outcome.FINISHED
        if is_sound and not _idle and child.memory_mb() < _MAX_IDLE_MB:
            _idle.append(child)
        else:
            child.kill()
    if result.outcome is Outcome.UNSUPPORTED:
        raise InputError(result.reason)
    yield result


def no_progress(label: str, done: float, total: float | None) -> None:
    """The default `Progress`."""


def _idle_or_new_child() -> Child:
    with contextlib.suppress(IndexError):
        child = _idle.pop()
        if child.owner == os.getpid() and child.is_alive():
            return child
        child.kill()
    return Child(__name__)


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
