"""Spreads the units of a count over workers, in batches of a few seconds."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from queenslab.core.answers import Outcome, Result, Seconds
from queenslab.core.symmetry import kept_symmetries
from queenslab.runners.cluster.workers import Workers
from queenslab.runners.isolation.events import Emit
from queenslab.runners.running.stream import run_job, stream_job
from queenslab.runners.tasks.job import Job, Planned, UnitDone

_BATCH_SECONDS = 2.0
_MAX_BATCH_UNITS = 100_000
_GROWTH = 4
"""How much a batch may exceed the last in units, or its target in time."""


class Failure(NamedTuple):
    outcome: Outcome
    reason: str | None


@dataclass(frozen=True)
class Batch:
    """What a worker did with its units."""

    subtotals: dict[int, int]
    seconds: float
    """Spent on the units."""
    overhead: float
    """The seconds spent on starting and building."""
    cpu: float
    failure: Failure | None = None


def count_on(workers: Workers, job: Job, emit: Emit) -> Result:
    """Split the count into units here, have the workers count them, and add them up here.

    The time limit is on the clock of this process, and the memory limit holds for each batch.
    """
    plans: list[Planned] = []

    def note_plan(event: object) -> None:
        if isinstance(event, Planned):
            plans.append(event)
        emit(event)

    planning = run_job(replace(job, only_units=()), note_plan)
    if planning.answered or planning.outcome is not Outcome.FINISHED:
        return planning  # A model without units has counted in one piece, here.
    if not plans:  # It gave up, and `auto` moves on to its next model only in a whole job.
        return run_job(job, emit)
    job = replace(job, model=planning.model, scheme=plans[-1].scheme)
    counting = _DistributedCount(workers, job, plans[-1].total)
    started = time.monotonic()
    failure = counting.count(emit, started - planning.seconds.total)
    for future in counting.running:
        future.cancel()
    spent = Seconds(planning.seconds.total, time.monotonic() - started, counting.cpu)
    if failure:
        group_size = len(kept_symmetries(job.puzzle)) if job.fundamental else 1
        at_least = sum(counting.done.values()) // group_size
        outcome, reason = failure
        return replace(planning, outcome=outcome, reason=reason, at_least=at_least, seconds=spent)
    result = run_job(replace(job, done_units=counting.done))
    last = result.seconds
    seconds = Seconds(spent.build + last.build, spent.solve + last.solve, spent.cpu + last.cpu)
    new_units = len(counting.done) - len(job.done_units)
    return replace(result, seconds=seconds, effort={"units": new_units})


def count_batch(job: Job, slice_seconds: float) -> Batch:
    """Count `job.only_units`. Once past the slice, hand the rest back at the end of a unit."""
    subtotals: dict[int, int] = {}
    wanted = len(job.only_units or ())
    started = planned = time.monotonic()
    with closing(stream_job(job)) as messages:
        for message in messages:
            now = time.monotonic()
            seconds, overhead = now - planned, planned - started
            if isinstance(message, Planned):
                planned = now
            elif isinstance(message, UnitDone):
                subtotals[message.unit] = message.subtotal
                if seconds > slice_seconds and len(subtotals) < wanted:
                    return Batch(subtotals, seconds, overhead, cpu=seconds)
            elif isinstance(message, Result):
                failure = None if len(subtotals) == wanted else _failure_of(message)
                return Batch(subtotals, seconds, overhead, message.seconds.cpu, failure)
    raise AssertionError("a stream ends with its result")


def _failure_of(result: Result) -> Failure:
    """For a job that left some of its units uncounted, which is an error even if it finished."""
    if result.outcome is Outcome.FINISHED:
        return Failure(Outcome.ERROR, result.reason)
    return Failure(result.outcome, result.reason)


class _DistributedCount:
    def __init__(self, workers: Workers, job: Job, total: int) -> None:
        self._workers, self._total = workers, total
        self._job = replace(job, done_units={}, threads=1)
        self.done = dict(job.done_units)
        self.cpu = 0.0
        self.running: dict[Future[Batch], Sequence[int]] = {}
        self._fresh: Iterator[int] = (unit for unit in range(total) if unit not in job.done_units)
        self._handed_back: deque[int] = deque()
        self._batch_size = 1
        self._target_seconds = _BATCH_SECONDS

    def count(self, emit: Emit, started: float) -> Failure | None:
        """Hand out batches until every unit is done, or else return why not."""
        workers, running = self._workers, self.running
        limit = self._job.limits.seconds
        while len(self.done) < self._total:
            if limit and time.monotonic() > started + limit:
                return Failure(Outcome.TIMEOUT, f"passed the time limit of {limit:g} s")
            while len(running) < workers.slots and (units := self._next_units()):
                job = replace(self._job, only_units=units)
                call = partial(count_batch, job, _GROWTH * self._target_seconds)
                running[workers.submit(call)] = units
            for future in workers.finished(running):
                batch = workers.result(future)
                self._take(running.pop(future), batch, emit)
                if batch.failure:
                    return batch.failure
        return None

    def _next_units(self) -> list[int]:
        # Batches shrink towards the end, so that the workers finish together.
        share = (self._total - len(self.done)) // (2 * self._workers.slots)
        size = max(1, min(self._batch_size, share))
        units = [self._handed_back.popleft() for _ in range(min(size, len(self._handed_back)))]
        return [*units, *islice(self._fresh, size - len(units))]

    def _take(self, units: Sequence[int], batch: Batch, emit: Emit) -> None:
        """Add up a finished batch, and size the next by how long this one took."""
        self.done.update(batch.subtotals)
        self.cpu += batch.cpu
        self._handed_back.extend(unit for unit in units if unit not in batch.subtotals)
        for unit, subtotal in batch.subtotals.items():
            emit(UnitDone(unit, subtotal))
        self._target_seconds = max(_BATCH_SECONDS, _GROWTH * batch.overhead)
        at_this_rate = int(len(batch.subtotals) * self._target_seconds / max(batch.seconds, 1e-6))
        self._batch_size = min(at_this_rate, _GROWTH * len(units), _MAX_BATCH_UNITS)
