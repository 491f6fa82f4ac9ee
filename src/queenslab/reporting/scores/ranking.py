"""Scores the solvers of a group, and says how sure the lead is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from queenslab.reporting.scores.groups import InstanceRuns, grouped
from queenslab.reporting.scores.measures import DRIFT_WITHIN
from queenslab.reporting.scores.statistics import (
    Interval,
    middle_95,
    paired_ratio,
    quantile,
    resampled_totals,
)

VIRTUAL_BEST = "virtual best solver"
MIN_UNITS_FOR_INTERVAL = 10


@dataclass(frozen=True)
class Score:
    """A solver's median and PAR-2 score on each scored puzzle."""

    solver: str
    medians: Sequence[float]
    scores: Sequence[float]
    by_seed: Sequence[Sequence[float]]
    shortfall: float = 0.0
    """For `best`, the mean of `InstanceRuns.shortfall`."""

    @property
    def samples(self) -> list[float]:
        """A median for each puzzle and seed."""
        return [value for seeds in self.by_seed for value in seeds]

    @property
    def solved(self) -> int:
        return sum(map(math.isfinite, self.medians))

    @property
    def par2(self) -> float:
        return fmean(self.scores)

    @property
    def quartiles(self) -> list[float]:
        return [quantile(self.samples, share) for share in (0.25, 0.5, 0.75)]


def ranking(solvers: Sequence[str], instances: Sequence[InstanceRuns]) -> list[Score]:
    """Most puzzles solved first, then for `best` the cheaper boards, and then the lowest PAR-2."""
    table = [
        Score(
            name,
            [instance.median(name) for instance in instances],
            [instance.par2(name) for instance in instances],
            [instance.by_seed(name) for instance in instances],
            fmean(instance.shortfall(name) for instance in instances),
        )
        for name in (solvers if instances else ())
    ]
    return sorted(table, key=lambda score: (-score.solved, score.shortfall, score.par2))


def virtual_best(table: Sequence[Score]) -> Score:
    """The best solver on each puzzle, as if chosen beforehand."""
    medians = list(map(min, zip(*(score.medians for score in table), strict=True)))
    scores = map(min, zip(*(score.scores for score in table), strict=True))
    seeds = [next(x.by_seed[i] for x in table if x.medians[i] == m) for i, m in enumerate(medians)]
    return Score(VIRTUAL_BEST, medians, list(scores), seeds)


def profile(table: Sequence[Score], floor: float) -> list[list[tuple[float, float]]]:
    """For each solver, the share of all puzzles that it solved within each factor of the best."""
    best, curves = virtual_best(table).medians, []
    for score in table:
        pairs = zip(score.medians, best, strict=True)
        factors = sorted(
            max(own, floor) / max(least, floor) for own, least in pairs if own < math.inf
        )
        shares = {factor: done / len(best) for done, factor in enumerate(factors, start=1)}
        curves.append(list(({1.0: 0.0} | shares).items()))
    return curves


def par2_intervals(
    table: Sequence[Score], instances: Sequence[InstanceRuns]
) -> Sequence[Interval | None]:
    """Bootstrap intervals, or None where the puzzles are too few to resample."""
    units = units_of(instances)
    if len(units) < MIN_UNITS_FOR_INTERVAL:
        return [None] * len(table)
    rows = [[len(unit), *(_total(score, unit) for score in table)] for unit in units]
    means = [(totals[1:] / totals[0]).tolist() for totals in resampled_totals(rows)]
    return [middle_95(column) for column in zip(*means, strict=True)]


def is_ahead(one: Score, other: Score, instances: Sequence[InstanceRuns]) -> bool:
    """Whether the data separate them: `other` costs more, by all of the ratio's interval."""
    solved = [i for i in range(len(instances)) if min(one.medians[i], other.medians[i]) < math.inf]
    measure = instances[0].measure
    pairs = [(one.scores[i], other.scores[i]) for i in solved]
    drift = DRIFT_WITHIN if measure.is_time else 1
    interval = paired_ratio(log_ratios(pairs, [instances[i] for i in solved]), (1 / drift, drift))
    return interval is not None and interval[0] > 1


def leads(table: Sequence[Score], instances: Sequence[InstanceRuns]) -> list[bool]:
    """For each solver but the last, whether it is ahead of the next."""
    return [is_ahead(one, other, instances) for one, other in pairwise(table)]


def log_ratios(
    pairs: Sequence[tuple[float, float]], instances: Sequence[InstanceRuns]
) -> list[float]:
    """Of second over first, as one mean for each independent unit."""
    least = instances[0].measure.least if instances else 1
    logs = [math.log(max(second, least) / max(first, least)) for first, second in pairs]
    return [fmean(logs[i] for i in unit) for unit in units_of(instances)]


def units_of(instances: Sequence[InstanceRuns]) -> list[list[int]]:
    return list(grouped(range(len(instances)), lambda index: instances[index].unit).values())


def _total(score: Score, unit: Sequence[int]) -> float:
    return math.fsum(score.scores[index] for index in unit)
