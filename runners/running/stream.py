"""The parent's side of a job: run it in a child process, and make a result of however it ends."""

from __future__ import annotations

from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import replace
from typing import Any

from queenslab.core.answers import Outcome, Result
from queenslab.core.puzzle import Solution
from queenslab.runners.isolation.calls import drain, start_templates, stream
from queenslab.runners.isolation.events import Emit, Ending, NamedCall, ignore
from queenslab.runners.isolation.template import Kind
from queenslab.runners.loading.driver import Chosen, Found, Loaded, Noted, Sized, Timed
from queenslab.runners.loading.spec import Spec, spec_of
from queenslab.runners.tasks import TASKS
from queenslab.runners.tasks.job import Bounded, Improved, Job, Tally

_PERFORM = "queenslab.runners.running.perform"
_SETTING_FIELDS = Chosen, Loaded, Noted, Sized, Timed
"""The events whose fields are also fields of the result."""


def run_job(job: Job, emit: Emit = ignore, *, fresh: bool = False) -> Result:
    """`stream_job`, with the events handed to `emit`. The result is not yet checked."""
    result: Result = drain(stream_job(job, fresh=fresh), emit)
    return result


def stream_job(job: Job, *, fresh: bool = False) -> Generator[Any]:
    """The job's events as they happen, and then its `Result`. Closing this kills the child.

    Every job passes through here, so this is where one that its model cannot take is stopped.
    """
    spec = spec_of(job.model, job.function)
    if refusal := spec.refusal(job.puzzle, job.task):
        yield job.result(
            outcome=Outcome.UNSUPPORTED, reason=refusal, not_installed=bool(spec.missing)
        )
        return
    events = stream(
        NamedCall(_PERFORM, "perform_for_parent", (job,)),
        job.limits,
        imports=[_PERFORM],
        fresh=fresh,
        foreign=spec.model.foreign,
        template=_kind(spec, job),
    )
    yield from with_result(job, events)


def prepare_for(jobs: Iterable[Job]) -> None:
    """Start each model's template now, before the timed runs of these jobs."""
    kinds = []
    job_of_each_model = {job.model: job for job in jobs}
    for job in job_of_each_model.values():
        spec = spec_of(job.model, job.function)
        if not spec.missing:
            kinds.append(_kind(spec, job))
    start_templates(kinds)


def _kind(spec: Spec, job: Job) -> Kind:
    """A user's model has only our adapters in its template, and is loaded anew in each fork."""
    module = spec.for_job(job.puzzle, job.task).module
    return Kind((_PERFORM, module), spec.model.foreign)


def with_result(job: Job, events: Generator[Any]) -> Generator[Any]:
    """Pass on the events of a call that returns a `Result`, with that in place of its `Ending`."""
    heard = _HeardSoFar(job)
    with closing(events):
        for event in events:
            if type(event) is Ending:
                break
            heard.add(event)
            yield event
    yield heard.result(event)


class _HeardSoFar:
    """What a job's events have said. If the job is cut short, this is all that is known of it."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._lists_boards = TASKS[job.task].lists_boards
        self._fields: dict[str, Any] = {}
        self._solutions_found = 0
        self._last_board: Solution | None = None
        self._best_so_far: dict[str, Any] = {}
        self._improvements: list[tuple[float, int]] = []

    def add(self, event: object) -> None:
        if type(event) is Found:
            self._last_board = event.board
            if self._lists_boards:
                self._solutions_found += 1
        elif type(event) is Tally:
            self._solutions_found = event.at_least
        elif isinstance(event, _SETTING_FIELDS):
            self._fields |= event._asdict()
        elif type(event) is Improved:
            self._improvements.append((event.seconds, event.cost))
            self._best_so_far |= {"solution": self._last_board, "cost": event.cost}
        elif type(event) is Bounded:
            self._best_so_far["bound"] = event.bound

    def result(self, ending: Ending) -> Result:
        job, fields = self._job, dict(self._fields)
        result = ending.value or job.result(outcome=ending.outcome, reason=ending.reason)
        if not result.answered:
            fields |= self._best_so_far
        if self._improvements:
            fields["improvements"] = tuple(self._improvements)
        is_partial_count = job.task.answer_field == "count" and result.count is None
        return replace(
            result,
            **fields,
            puzzle=job.puzzle,
            at_least=self._solutions_found if is_partial_count else None,
            seconds=ending.seconds,
            peak_memory_mb=ending.peak_memory_mb,
        )
