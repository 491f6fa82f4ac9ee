"""What a solver's runs cost: time to build and to solve, memory, and the size of the model."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median

from queenslab.core.answers import Seconds
from queenslab.reporting.scores.groups import InstanceRuns, grouped, runs_of
from queenslab.reporting.scores.measures import TIME
from queenslab.runners.store.records import Record


@dataclass(frozen=True)
class Cost:
    mean: Seconds | None
    """Over the runs that answered."""
    repeat_spread: float | None
    """The range of one seed's repeats over their median, on the median puzzle and seed."""
    peak_memory_mb: float | None
    """The most of any run, answered or not."""
    largest: Record | None
    """The run with the largest model."""

    @property
    def build_share(self) -> float:
        return self.mean.build / self.mean.total if self.mean and self.mean.total else 0.0


def cost_of(solver: str, instances: Sequence[InstanceRuns]) -> Cost:
    runs = runs_of(solver, instances)
    peaks = [run.peak_memory_mb for run in runs if run.peak_memory_mb]
    with_size = [run for run in runs if run.size]
    return Cost(
        mean=_mean([run.seconds for run in runs if run.answered]),
        repeat_spread=_repeat_spread(solver, instances),
        peak_memory_mb=max(peaks, default=None),
        largest=max(with_size, key=lambda run: sum(run.size.values()), default=None),
    )


def _mean(times: Sequence[Seconds]) -> Seconds | None:
    if not times:
        return None
    return Seconds(
        build=fmean(each.build for each in times),
        solve=fmean(each.solve for each in times),
        cpu=fmean(each.cpu for each in times),
    )


def _repeat_spread(solver: str, instances: Sequence[InstanceRuns]) -> float | None:
    ranges = []
    for instance in instances:
        for repeats in grouped(instance.runs.get(solver, ()), lambda run: run.seed).values():
            times = [TIME.of(run) for run in repeats]
            if len(times) > 1 and math.isfinite(max(times)):
                ranges.append((max(times) - min(times)) / median(times))
    return median(ranges) if ranges else None
