"""Runs one job in a child process and enforces its limits."""

from __future__ import annotations

import time
from collections.abc import Generator
from dataclasses import replace

from queenslab.models.registry import USER_FILE
from queenslab.results import Outcome, Result, Status, Task
from queenslab.runners.isolation.child import Child
from queenslab.runners.isolation.limits import NO_LIMITS, Limits
from queenslab.runners.isolation.spare import spare_worker
from queenslab.runners.isolation.stopwatch import Stopwatch
from queenslab.runners.isolation.worker import Ended
from queenslab.runners.tasks.jobs import Chosen, Emit, Event, Found, Job, Phase, Sized, Tally
from queenslab.runners.tasks.spec import parse_spec

_POLL_SECONDS = 0.02
_DESCENDANT_POLL_SECONDS = 0.5
# Loading is off the clock, yet must end. A first run compiles; a user's file may loop forever.
_LOAD_SECONDS = 300.0
_USER_FILE_LOAD_SECONDS = 5.0


def run(
    job: Job, limits: Limits = NO_LIMITS, emit: Emit | None = None, *, fresh: bool = True
) -> Result:
    """`stream`, with the events handed to `emit`. The result is not yet checked."""
    messages = stream(job, limits, fresh=fresh)
    try:
        for message in messages:
            if isinstance(message, Result):
                return message
            if emit:
                emit(message)
    finally:
        messages.close()
    raise AssertionError("a stream ends with its result")


def stream(job: Job, limits: Limits, *, fresh: bool = True) -> Generator[Event | Result]:
    """The job's events as they happen, and then its result. Closing this kills the child.

    Timings to be compared need a `fresh` child. Otherwise an idle one may be used again.
    """
    spec = parse_spec(job.model)
    if refusal := spec.refusal(job.puzzle, job.task):
        yield Result(job.puzzle, job.task, job.model, Outcome.UNSUPPORTED, reason=refusal)
        return
    is_users = spec.info is USER_FILE
    reusable = not (fresh or is_users or limits.memory_mb)
    child = spare_worker.take() if reusable else Child()
    result = None
    try:
        result = yield from follow(child, job, limits, is_users=is_users)
    finally:
        if reusable and result and result.outcome is Outcome.FINISHED:
            spare_worker.keep(child)
        else:
            child.kill()
    yield result


def follow(
    child: Child, job: Job, limits: Limits, *, is_users: bool
) -> Generator[Event, None, Result]:
    """Give the job to this child, and watch it. Unless it finishes, the child must be killed."""
    child.send((job, limits.memory_mb))
    load_seconds = _USER_FILE_LOAD_SECONDS if is_users else _LOAD_SECONDS
    return _Watch(job, limits, child, load_seconds).follow()


class _Watch:
    """What the parent knows of a running job, which is all there is if the child must be killed."""

    def __init__(self, job: Job, limits: Limits, child: Child, load_seconds: float) -> None:
        self._limits, self._child, self._load_seconds = limits, child, load_seconds
        self._known = Result(job.puzzle, job.task, job.model)
        self._stopwatch = Stopwatch()
        self._found = 0
        self._peak_mb = 0.0
        self._cpu_before = 0.0
        self._descendants_due = time.monotonic() + _DESCENDANT_POLL_SECONDS

    def follow(self) -> Generator[Event, None, Result]:
        while True:
            try:
                batch = self._child.receive(_POLL_SECONDS)
            except EOFError:
                return self._cut_short(Outcome.ERROR, self._child.cause_of_death())
            for message in batch or ():
                if type(message) is Ended:
                    return self._ended(message)
                self._note(message)
                yield message
            self._measure_memory()
            broken = self._broken_limit(self._stopwatch.read().total)
            # A slow reader must not turn a job that ended in time into a time-out.
            if broken and not any(type(batch[-1]) is Ended for batch in self._child.unread()):
                return self._cut_short(*broken)

    def _note(self, event: Event) -> None:
        if isinstance(event, Found):
            self._found += self._known.task is Task.LIST
        elif isinstance(event, Tally):
            self._found = event.at_least
        elif isinstance(event, Phase):
            if self._stopwatch.phase == "load":
                self._cpu_before = self._child.cpu_seconds()
            self._stopwatch.switch(event.name)
        elif isinstance(event, Chosen):
            self._known = replace(self._known, model=event.model)
        elif isinstance(event, Sized):
            self._known = replace(self._known, size=event.size)

    def _measure_memory(self) -> None:
        descendants = time.monotonic() > self._descendants_due
        if descendants:
            self._descendants_due = time.monotonic() + _DESCENDANT_POLL_SECONDS
        self._peak_mb = max(self._peak_mb, self._child.memory_mb(descendants=descendants))

    def _broken_limit(self, seconds: float) -> tuple[Outcome, str] | None:
        limits = self._limits
        if limits.memory_mb and self._peak_mb > limits.memory_mb:
            return Outcome.MEMORY, f"passed the memory limit of {limits.memory_mb:g} MB"
        if limits.seconds and seconds > limits.seconds:
            return Outcome.TIMEOUT, f"passed the time limit of {limits.seconds:g} s"
        if limits.seconds and self._stopwatch.loading() > limits.seconds + self._load_seconds:
            return Outcome.TIMEOUT, f"passed the time limit of {limits.seconds:g} s while loading"
        return None

    def _ended(self, ended: Ended) -> Result:
        answer = ended.answer
        self._peak_mb = max(self._peak_mb, ended.peak_memory_mb or self._child.memory_mb())
        # A limit broken between two polls is broken all the same.
        broken = self._broken_limit(ended.seconds.total)
        if broken or ended.outcome is not Outcome.FINISHED:
            cut_short = self._cut_short(*(broken or (ended.outcome, answer.reason)))
            return replace(cut_short, seconds=ended.seconds)
        return replace(
            self._known,
            **vars(answer),
            at_least=self._at_least() if answer.count is None else None,
            seconds=ended.seconds,
            peak_memory_mb=round(self._peak_mb, 1),
        )

    def _cut_short(self, outcome: Outcome, reason: str | None) -> Result:
        cpu = max(0.0, self._child.cpu_seconds() - self._cpu_before)
        return replace(
            self._known,
            outcome=outcome,
            status=Status.UNKNOWN,
            reason=reason,
            at_least=self._at_least(),
            seconds=replace(self._stopwatch.read(), cpu=cpu),
            peak_memory_mb=round(self._peak_mb, 1),
        )

    def _at_least(self) -> int | None:
        return self._found if self._known.task in (Task.COUNT, Task.LIST) else None
