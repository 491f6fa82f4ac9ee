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

from queenslab.core.answers import Outcome, Result, Seconds
from queenslab.core.symmetry import kept_symmetries
from queenslab.runners.cluster.workers import Workers
from queenslab.runners.isolation.events import Emit
from queenslab.runners.running.stream import run_job, stream_job
from queenslab.runners.tasks.job import Job, Planned, UnitDone

_BATCH_SECONDS = 2.0
_MAX_BATCH_UNITS = 100_000
_GROWTH = 4
"""How much a batch may exceed the last in units, or its aim in time."""


@dataclass(frozen=True)
class Batch:
    """What a worker did with its units."""

    subtotals: dict[int, int]
    seconds: float
    """Spent on the units, as against starting and building."""
    overhead: float
    cpu: float
    failure: tuple[Outcome, str | None] | None = None


def count_on(workers: Workers, job: Job, emit: Emit) -> Result:
    """The time limit is on the clock of this process, and the memory limit holds for each batch."""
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
    spread = _DistributedCount(workers, job, plans[-1].total)
    started = time.monotonic()
    failure = spread.count(emit, started - planning.seconds.total)
    for future in spread.going:
        future.cancel()
    spent = Seconds(planning.seconds.total, time.monotonic() - started, spread.cpu)
    if failure:
        group_size = len(kept_symmetries(job.puzzle)) if job.fundamental else 1
        at_least = sum(spread.done.values()) // group_size
        outcome, reason = failure
        return replace(planning, outcome=outcome, reason=reason, at_least=at_least, seconds=spent)
    result = run_job(replace(job, done_units=spread.done))
    last = result.seconds
    seconds = Seconds(spent.build + last.build, spent.solve + last.solve, spent.cpu + last.cpu)
    return replace(
        result, seconds=seconds, effort={"units": len(spread.done) - len(job.done_units)}
    )


def count_batch(job: Job, slice_seconds: float) -> Batch:
    """Count `job.only_units`. Once past the slice, hand the rest back at the end of a unit."""
    subtotals: dict[int, int] = {}
    started = planned = time.monotonic()
    with closing(stream_job(job)) as messages:
        for message in messages:
            now = time.monotonic()
            if isinstance(message, Planned):
                planned = now
            elif isinstance(message, UnitDone):
                subtotals[message.unit] = message.subtotal
                if now > planned + slice_seconds and len(subtotals) < len(job.only_units or ()):
                    return Batch(subtotals, now - planned, planned - started, now - planned)
            elif isinstance(message, Result):
                is_whole = len(subtotals) == len(job.only_units or ())
                outcome = Outcome.ERROR if message.outcome is Outcome.FINISHED else message.outcome
                failure = None if is_whole else (outcome, message.reason)
                cpu = message.seconds.cpu
                return Batch(subtotals, now - planned, planned - started, cpu, failure)
    raise AssertionError("a stream ends with its result")


class _DistributedCount:
    def __init__(self, workers: Workers, job: Job, total: int) -> None:
        self._workers, self._total = workers, total
        self._job = replace(job, done_units={}, threads=1)
        self.done = dict(job.done_units)
        self.cpu = 0.0
        self.going: dict[Future[Batch], Sequence[int]] = {}
        self._fresh: Iterator[int] = (unit for unit in range(total) if unit not in job.done_units)
        self._handed_back: deque[int] = deque()
        self._size, self._aim = 1, _BATCH_SECONDS

    def count(self, emit: Emit, started: float) -> tuple[Outcome, str | None] | None:
        """Until every unit is done, or else say why not."""
        workers, limit = self._workers, self._job.limits.seconds
        going = self.going
        while len(self.done) < self._total:
            if limit and time.monotonic() > started + limit:
                return Outcome.TIMEOUT, f"passed the time limit of {limit:g} s"
            while len(going) < workers.slots and (units := self._next_units()):
                job = replace(self._job, only_units=units)
                call = partial(count_batch, job, _GROWTH * self._aim)
                going[workers.submit(call)] = units
            for future in workers.finished(going):
                batch = workers.result(future)
                self._take(going.pop(future), batch, emit)
                if batch.failure:
                    return batch.failure
        return None

    def _next_units(self) -> list[int]:
        # Batches shrink towards the end, so that the workers finish together.
        share = (self._total - len(self.done)) // (2 * self._workers.slots)
        size = max(1, min(self._size, share))
        units = [self._handed_back.popleft() for _ in range(min(size, len(self._handed_back)))]
        return [*units, *islice(self._fresh, size - len(units))]

    def _take(self, units: Sequence[int], batch: Batch, emit: Emit) -> None:
        self.done.update(batch.subtotals)
        self.cpu += batch.cpu
        self._handed_back.extend(unit for unit in units if unit not in batch.subtotals)
        for unit, subtotal in batch.subtotals.items():
            emit(UnitDone(unit, subtotal))
        self._aim = max(_BATCH_SECONDS, _GROWTH * batch.overhead)
        at_this_rate = int(len(batch.subtotals) * self._aim / max(batch.seconds, 1e-6))
        self._size = min(at_this_rate, _GROWTH * len(units), _MAX_BATCH_UNITS)
