"""Chooses models for a job."""

from __future__ import annotations

from collections.abc import Iterator

from queenslab.errors import UnsupportedError
from queenslab.models.contract import Settings
from queenslab.models.jobs import Job
from queenslab.models.reduced import Reduced
from queenslab.models.spec import Spec, parse_spec
from queenslab.results import Task


def stages(job: Job, puzzle: Reduced, settings: Settings) -> Iterator[Spec]:
    """The models to try in turn, until one gives an answer."""
    if puzzle.n <= 10:
        name = "backtrack"
    elif job.task in (Task.COUNT, Task.LIST) and puzzle.n <= 64:
        name = "bitmask"
    else:
        name = "sat"
    spec = parse_spec(name)
    if refusal := spec.refusal(job.puzzle, job.task):
        raise UnsupportedError(refusal)
    yield spec
