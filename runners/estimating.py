"""Estimates of counts. They have their own type, so that none is judged or stored as a count."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from math import ceil, exp, floor, inf, log, log10, sqrt
from typing import Any, NamedTuple

from queenslab._util.codec import Plain
from queenslab._util.student import Z_95, student_95
from queenslab.core.answers import Task
from queenslab.core.puzzle import Puzzle
from queenslab.core.theorems import impossible_by_theorem
from queenslab.errors import UnsupportedError
from queenslab.models.reduced import Reduced
from queenslab.notations import PuzzleLike
from queenslab.runners.isolation.calls import drain, stream
from queenslab.runners.isolation.events import Emit, Progress, ignore, only_progress
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.solving import Options, prepare
from queenslab.runners.tasks.job import Job

MAX_EMPTY_ROWS = 250
_DEFAULT_SECONDS = 3.0
_FEWEST_EFFECTIVE_RUNS = 15
_SAMPLING = "queenslab.models.tuned.estimate.sampling"  # Only the child needs it.
_WHOLE_ENDS_BELOW_LOG10 = 8
_ROUNDING_ERROR = 1e-9


@dataclass(frozen=True)
class Interval(Plain):
    """An estimate and the ends of its 95% interval, as powers of ten."""

    log10: float
    log10_low: float
    log10_high: float


@dataclass(frozen=True)
class Estimate(Plain):
    puzzle: Puzzle
    estimate: Interval | None
    """None if the evidence is too thin, and then `reason` says why."""
    runs: int = 0
    reason: str | None = None

    def to_json(self) -> dict[str, Any]:
        found = {key: value for key, value in super().to_json().items() if key != "puzzle"}
        status = "estimated" if self.estimate else "unknown"
        return {
            "n": self.puzzle.n,
            "task": Task.COUNT.value,
            "status": status,
            "count": None,
        } | found

    def __str__(self) -> str:
        if self.estimate is None:
            return f"{self.puzzle.describe()}: unknown, no estimate: {self.reason}"
        interval = self.estimate
        percent = 100 * (10 ** (interval.log10_high - interval.log10) - 1)
        return (
            f"{self.puzzle.describe()}: the estimated count is {_rounded(interval.log10)},"
            f" with a 95% interval of {_rounded(interval.log10_low)}"
            f" to {_rounded(interval.log10_high)} (±{percent:.2g}%)"
        )


class _Sampled(NamedTuple):
    """What the child sends back: an `Estimate` without the puzzle, which the parent has."""

    estimate: Interval | None = None
    runs: int = 0
    reason: str | None = None


def _rounded(power: float) -> str:
    """Ten to this power. A float would overflow on the largest."""
    from decimal import Decimal  # Late, since every `count` loads this file.

    if power < 6:
        return f"{10**power:,.0f}"
    return f"{10 ** Decimal(power):.3e}".replace("+", "")


def estimate(
    puzzle: PuzzleLike,
    *,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    threads: int | None = None,
    seed: int = 0,
) -> Estimate:
    """The number of solutions, estimated without bias in `time_limit` or three seconds."""
    options = Options(time_limit=time_limit, memory_limit=memory_limit, threads=threads, seed=seed)
    return estimate_for(estimable(prepare(puzzle, Task.COUNT, options)))


def is_estimable(puzzle: Puzzle) -> bool:
    return puzzle.n - len(puzzle.queens) <= MAX_EMPTY_ROWS


def estimable(job: Job) -> Job:
    if not is_estimable(job.puzzle):
        raise UnsupportedError(f"an estimate takes up to {MAX_EMPTY_ROWS} empty rows")
    return job


def estimate_for(job: Job, emit: Emit = ignore) -> Estimate:
    limits = Limits(memory_mb=job.limits.memory_mb)  # The sampling keeps to the time by itself.
    events = stream(partial(_sample, job), limits, imports=[_SAMPLING])
    ending = drain(events, only_progress(emit))
    sampled = ending.value or _Sampled(reason=ending.reason)
    return Estimate(job.puzzle, sampled.estimate, sampled.runs, sampled.reason)


def _sample(job: Job, emit: Emit) -> _Sampled:
    from queenslab.models.tuned.estimate.sampling import samples

    puzzle = Reduced(job.puzzle)
    seconds = job.limits.seconds or _DEFAULT_SECONDS
    start = time.monotonic()
    if obstacle := impossible_by_theorem(job.puzzle) or puzzle.obstacle():
        return _Sampled(reason=obstacle)
    if not puzzle.rows:
        return _Sampled(_interval(log(1), margin=0))
    seconds_shown = 0

    def on_run() -> None:
        nonlocal seconds_shown
        if int(time.monotonic() - start) > seconds_shown:
            seconds_shown += 1
            emit(Progress(f"n={puzzle.n}: seconds of sampling", seconds_shown, ceil(seconds)))

    runs = samples(puzzle, seconds, job.threads, job.seed, on_run)
    if not runs:
        return _Sampled(reason="the time ran out before the first sample")
    logs = [run.log_count for run in runs]
    if max(logs) == -inf:
        reason = "no solution was met; solve can tell whether there is one"
        return _Sampled(runs=len(runs), reason=reason)
    is_exact = len(runs) == 1 and runs[0].is_whole
    interval = _interval(logs[0], margin=0) if is_exact else interval_of(logs)
    if interval is None:
        return _Sampled(runs=len(runs), reason="too few solutions were met; more time may help")
    return _Sampled(interval, len(runs))


def interval_of(logs: Sequence[float]) -> Interval | None:
    """From the natural logarithms of unbiased estimates: Student's interval, on a log scale.

    Where a few runs have nearly all the weight, their spread says too little about the rest.
    """
    from statistics import fmean, stdev  # Late, since every `count` loads this file.

    top = max(logs)
    values = [exp(each - top) for each in logs]
    effective = sum(values) ** 2 / sum(each**2 for each in values)  # Kish's sample size.
    if effective < _FEWEST_EFFECTIVE_RUNS:
        return None
    mean = fmean(values)
    root = sqrt(len(values))
    spread = max(stdev(values), 1e-12)
    skew = fmean(((each - mean) / spread) ** 3 for each in values)
    # The second term is Cornish and Fisher's, for a long upper tail.
    quantile = student_95(effective - 1) + max(skew, 0) * (2 * Z_95**2 + 1) / 6 / root
    return _interval(top + log(mean), quantile * spread / mean / root)


def _interval(middle: float, margin: float) -> Interval:
    """From natural logarithms.

    Small ends widen to whole numbers: runs that all agree may still have missed a rare board.
    """
    low = (middle - margin) / log(10)
    high = (middle + margin) / log(10)
    if high < _WHOLE_ENDS_BELOW_LOG10:
        low = log10(max(1, floor(10**low * (1 + _ROUNDING_ERROR))))
        high = log10(ceil(10**high * (1 - _ROUNDING_ERROR)))
    return Interval(min(max(middle / log(10), low), high), low, high)
