"""Estimates of counts. They have their own type, so that none is judged or stored as a count."""

import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from math import ceil, exp, floor, inf, log, log10, sqrt
from statistics import fmean, stdev
from typing import Any

from queenslab._util.codec import Plain
from queenslab._util.student import Z_95, student_95
from queenslab.core.answers import Task
from queenslab.core.puzzle import Puzzle
from queenslab.core.theorems import impossible_by_theorem
from queenslab.errors import UnsupportedError
from queenslab.models.reduced import Reduced
from queenslab.notations import PuzzleLike
from queenslab.runners.isolation.calls import drain, stream
from queenslab.runners.isolation.events import Emit, Progress, ignore
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.solving import Options, prepare
from queenslab.runners.tasks.job import Job

MAX_EMPTY_ROWS = 250
_SECONDS = 3.0
_FEWEST_RUNS = 15
_SAMPLING = "queenslab.models.tuned.estimate.sampling"  # Only the child needs it.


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
        middle, low, high = vars(self.estimate).values()
        about, least, most = map(_rounded, (middle, low, high))
        return (
            f"{self.puzzle.describe()}: the estimated count is {about},"
            f" with a 95% interval of {least} to {most} (±{100 * (10 ** (high - middle) - 1):.2g}%)"
        )


def _rounded(power: float) -> str:
    return f"{10**power:,.0f}" if power < 6 else f"{10 ** Decimal(power):.3e}".replace("+", "")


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
    events = stream(partial(_sample, job), Limits(None, job.limits.memory_mb), imports=[_SAMPLING])
    ending = drain(events, lambda event: emit(event) if type(event) is Progress else None)
    return Estimate(job.puzzle, *ending.value or (None, 0, ending.reason))


def _sample(job: Job, emit: Emit) -> tuple[Interval | None, int, str | None]:
    puzzle, seconds, start = Reduced(job.puzzle), job.limits.seconds or _SECONDS, time.monotonic()
    if obstacle := impossible_by_theorem(job.puzzle) or puzzle.obstacle():
        return None, 0, obstacle
    if not puzzle.rows:
        return _interval(0, 0), 0, None

    def on_run() -> None:
        if int(time.monotonic() - start) > shown[-1]:
            shown.append(shown[-1] + 1)
            emit(Progress(f"n={puzzle.n}: seconds of sampling", shown[-1], ceil(seconds)))

    shown = [0]
    runs = sys.modules[_SAMPLING].samples(puzzle, seconds, job.threads, job.seed, on_run)
    logs = [run.log_count for run in runs]
    if not runs:
        return None, 0, "the time ran out before the first sample"
    if max(logs) == -inf:
        return None, len(runs), "no solution was met; solve can tell whether there is one"
    found = _interval(logs[0], 0) if len(runs) == 1 and runs[0].is_whole else interval_of(logs)
    return found, len(runs), None if found else "too few solutions were met; more time may help"


def interval_of(logs: Sequence[float]) -> Interval | None:
    """From the natural logarithms of unbiased estimates: Student's interval, on a log scale.

    Where a few runs have nearly all the weight, their spread says too little about the rest.
    """
    top = max(logs)
    values = [exp(each - top) for each in logs]
    effective = sum(values) ** 2 / sum(each**2 for each in values)
    if effective < _FEWEST_RUNS:
        return None
    mean, root = fmean(values), sqrt(len(values))
    spread = max(stdev(values), 1e-12)
    skew = fmean(((each - mean) / spread) ** 3 for each in values)
    # The second term is Cornish and Fisher's, for a long upper tail.
    quantile = student_95(effective - 1) + max(skew, 0) * (2 * Z_95**2 + 1) / 6 / root
    return _interval(top + log(mean), quantile * spread / mean / root)


def _interval(middle: float, margin: float) -> Interval:
    """Small ends widen to whole numbers: runs that all agree may still have missed a rare board."""
    low, high = (middle - margin) / log(10), (middle + margin) / log(10)
    if high < 8:
        low, high = log10(max(1, floor(10**low * (1 + 1e-9)))), log10(ceil(10**high * (1 - 1e-9)))
    return Interval(min(max(middle / log(10), low), high), low, high)
