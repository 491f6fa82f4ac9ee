"""What counts as independent evidence, and the paired differences that rest on it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from statistics import fmean

from queenslab._util.text import counted
from queenslab.reporting.scores.groups import InstanceRuns, grouped, runs_of
from queenslab.reporting.scores.statistics import Interval, student_interval
from queenslab.runners.store.records import Record

MIN_SAMPLES = 5
"""With fewer samples, a model that answers by the toss of a coin too often seems to lead."""

LEVEL_FACTOR = 1.2
"""Two sides are level if the whole interval of their ratio is within this factor of 1."""
DRIFT_WITHIN = 1.1
"""The factor by which a machine's speed may differ between two models of one campaign."""
DRIFT_BETWEEN = 1.4
"""The factor by which it may differ between two campaigns."""
OTHER_MACHINE = 3
"""The factor by which it may differ if it is, or behaves like, another machine."""


class SamplingUnit(StrEnum):
    """What one sample is."""

    PUZZLE = "puzzle"
    SET = "set"
    """Puzzles that may extend one another."""
    SEED = "seed"
    REPEAT = "repeat"


@dataclass(frozen=True)
class Estimate:
    """A mean over samples, with its 95% interval if they are enough for one."""

    mean: float | None
    interval: Interval | None
    samples: int

    def is_above(self, threshold: float) -> bool:
        return self.interval is not None and self.interval[0] > threshold

    def is_below(self, threshold: float) -> bool:
        return self.interval is not None and self.interval[1] < threshold

    @property
    def is_level(self) -> bool:
        """Whether this ratio is surely close to 1."""
        return self.is_above(1 / LEVEL_FACTOR) and self.is_below(LEVEL_FACTOR)

    def exponentiated(self) -> "Estimate":
        """Turn a mean of logarithms into a geometric mean."""
        if self.mean is None:
            return self
        if self.interval is None:
            return replace(self, mean=math.exp(self.mean))
        low, high = self.interval
        return Estimate(math.exp(self.mean), (math.exp(low), math.exp(high)), self.samples)


@dataclass(frozen=True)
class Samples:
    """Runs, divided into independent samples. Each estimate sets `second` against `first`."""

    unit: SamplingUnit
    parts: Sequence[Sequence[InstanceRuns]]
    """The runs of each sample."""

    def describe(self) -> str:
        number = counted(len(self.parts), self.unit)
        if self.unit is SamplingUnit.SET:
            return f"{number} of related puzzles"
        if self.unit is SamplingUnit.PUZZLE:
            return number
        puzzles = len(self.parts[0])
        return f"{number}, on {counted(puzzles, 'puzzle')} only"

    def ratio(self, first: str, second: str) -> Estimate:
        """The second's measure over the first's, on the puzzles that both solved."""

        def log_ratio(instance: InstanceRuns) -> float | None:
            medians = instance.median(first), instance.median(second)
            return _log_ratio(instance, *medians) if max(medians) < math.inf else None

        return self._estimate(log_ratio, min_samples=2).exponentiated()

    def par2_ratio(self, first: str, second: str) -> Estimate:
        """The second's PAR-2 over the first's, on the puzzles where either answered."""

        def log_ratio(instance: InstanceRuns) -> float | None:
            is_answered = instance.success_rate(first) > 0 or instance.success_rate(second) > 0
            if is_answered and _is_fair(instance, first, second):
                return _log_ratio(instance, instance.par2(first), instance.par2(second))
            return None

        return self._estimate(log_ratio, MIN_SAMPLES).exponentiated()

    def success_difference(self, first: str, second: str) -> Estimate:
        """The second's success rate minus the first's."""

        def difference(instance: InstanceRuns) -> float | None:
            if _is_fair(instance, first, second):
                return instance.success_rate(second) - instance.success_rate(first)
            return None

        return self._estimate(difference, MIN_SAMPLES)

    def shortfall_difference(self, first: str, second: str) -> Estimate:
        """The second's shortfall minus the first's. Above 0, the second found worse boards."""

        def difference(instance: InstanceRuns) -> float | None:
            is_skipped = any(run.skipped for run in (*instance.runs[first], *instance.runs[second]))
            if _is_fair(instance, first, second) and not is_skipped:
                return instance.shortfall(second) - instance.shortfall(first)
            return None

        return self._estimate(difference, MIN_SAMPLES)

    def _estimate(
        self, value_of: Callable[[InstanceRuns], float | None], min_samples: int
    ) -> Estimate:
        """The mean of the samples' means. An instance whose value is None is left out."""
        means = []
        for part in self.parts:
            values = [value for value in map(value_of, part) if value is not None]
            if values:
                means.append(fmean(values))
        interval = student_interval(means) if len(means) >= min_samples else None
        return Estimate(fmean(means) if means else None, interval, len(means))


def samples_of(instances: Sequence[InstanceRuns], sides: Sequence[str]) -> Samples:
    """The puzzles are the samples. Where they are few, seeds or else repeats are, if more."""
    sets = list(grouped(instances, lambda instance: instance.related_set).values())
    if 0 < len(sets) < MIN_SAMPLES:
        by_seed = _divided(instances, sides, lambda run: run.seed)
        if len(by_seed) > len(sets):
            return Samples(SamplingUnit.SEED, by_seed)
        by_repeat = _divided(instances, sides, lambda run: run.repeat)
        if len(by_repeat) > len(sets):
            return Samples(SamplingUnit.REPEAT, by_repeat)
    puzzles = {instance.puzzle.id for instance in instances}
    return Samples(SamplingUnit.SET if len(sets) < len(puzzles) else SamplingUnit.PUZZLE, sets)


def _divided(
    instances: Sequence[InstanceRuns], sides: Sequence[str], key: Callable[[Record], int]
) -> list[Sequence[InstanceRuns]]:
    """Sample k has every puzzle, with the runs of each side's k-th seed or repeat.

    There are as many samples as the fewest seeds or repeats that any side has on any puzzle.
    """
    by_puzzle = []
    for instance in instances:
        by_side = [grouped(instance.runs[side], key).values() for side in sides]
        pieces = []
        for kth_runs in zip(*by_side, strict=False):
            pieces.append(replace(instance, runs=dict(zip(sides, kth_runs, strict=True))))
        by_puzzle.append(pieces)
    return list(zip(*by_puzzle, strict=False))


def _log_ratio(instance: InstanceRuns, first: float, second: float) -> float:
    least = instance.measure.least
    return math.log(max(second, least) / max(first, least))


def _is_fair(instance: InstanceRuns, first: str, second: str) -> bool:
    """A missing answer counts against a model only if both models had the same limits."""
    runs = [*instance.runs[first], *instance.runs[second]]
    return all(run.answered for run in runs) or len({run.limits for run in runs}) == 1


def hardware_differs(instances: Sequence[InstanceRuns], first: str, second: str) -> bool:
    """Whether the two sides had different sets of machines."""

    def machines(side: str) -> set[tuple[object, ...]]:
        return {(run.environment.cpu, run.environment.cores) for run in runs_of(side, instances)}

    return machines(first) != machines(second)
