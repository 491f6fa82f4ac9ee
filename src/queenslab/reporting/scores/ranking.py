"""Scores the solvers of a group, and puts them in order."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import NamedTuple

from queenslab._util.text import percent
from queenslab.reporting.scores.groups import InstanceRuns, runs_of
from queenslab.reporting.scores.samples import Samples
from queenslab.reporting.scores.statistics import (
    MIN_TO_RESAMPLE,
    Interval,
    middle_95,
    quantile,
    resampled_totals,
)

VIRTUAL_BEST = "virtual best solver"


class SortKey(NamedTuple):
    """The most solved comes first, then for `best` the better boards, then the lowest PAR-2."""

    minus_success_rate: float
    shortfall: float
    par2: float


@dataclass(frozen=True)
class Score:
    """A solver's results on the scored puzzles. In each mean, the puzzles weigh the same."""

    solver: str
    medians: Sequence[float]
    """One for each puzzle."""
    by_seed: Sequence[float]
    """A median for each puzzle and seed."""
    runs: int
    answered: int
    success_rate: float
    shortfall: float
    par2: float

    @property
    def sort_key(self) -> SortKey:
        # Rounded, or the order of a sum could part two equal means.
        return SortKey(-round(self.success_rate, 12), round(self.shortfall, 12), self.par2)

    @property
    def solved(self) -> int:
        """The puzzles on which more than half of the runs answered."""
        return sum(map(math.isfinite, self.medians))

    @property
    def quartiles(self) -> list[float]:
        return [quantile(self.by_seed, share) for share in (0.25, 0.5, 0.75)]

    def describe_solved(self) -> str:
        words = f"{self.answered:,} of {self.runs:,}"
        if self.runs == len(self.medians):
            return words
        return f"{words} runs, {percent(self.answered / self.runs)}"


def score_of(solver: str, instances: Sequence[InstanceRuns]) -> Score:
    runs = runs_of(solver, instances)
    return Score(
        solver,
        medians=[instance.median(solver) for instance in instances],
        by_seed=[value for instance in instances for value in instance.by_seed(solver)],
        runs=len(runs),
        answered=len([run for run in runs if run.answered]),
        success_rate=fmean(instance.success_rate(solver) for instance in instances),
        shortfall=fmean(instance.shortfall(solver) for instance in instances),
        par2=fmean(instance.par2(solver) for instance in instances),
    )


def ranking(solvers: Sequence[str], instances: Sequence[InstanceRuns]) -> list[Score]:
    if not instances:
        return []
    return sorted((score_of(name, instances) for name in solvers), key=lambda score: score.sort_key)


def rank_of(score: Score, table: Sequence[Score]) -> int:
    """Equal scores share a rank."""
    return 1 + len([other for other in table if other.sort_key < score.sort_key])


def with_virtual_best(instance: InstanceRuns, solvers: Sequence[str]) -> InstanceRuns:
    """The instance with one more solver, whose runs are those of the best on this puzzle."""

    def sort_key(name: str) -> SortKey:
        return SortKey(-instance.success_rate(name), instance.shortfall(name), instance.par2(name))

    best = min(solvers, key=sort_key)
    return replace(instance, runs={**instance.runs, VIRTUAL_BEST: instance.runs[best]})


def profile(table: Sequence[Score], floor: float) -> list[list[tuple[float, float]]]:
    """Each solver's performance profile (Dolan and Moré, 2002), as points (factor, share).

    The share is that of all puzzles which it solved within that factor of the best solver.
    """
    best = [min(medians) for medians in zip(*(score.medians for score in table), strict=True)]
    curves = []
    for score in table:
        factors = [
            max(own, floor) / max(least, floor)
            for own, least in zip(score.medians, best, strict=True)
            if own < math.inf
        ]
        share_within = {1.0: 0.0}
        for solved, factor in enumerate(sorted(factors), start=1):
            share_within[factor] = solved / len(best)
        curves.append(list(share_within.items()))
    return curves


def par2_intervals(solvers: Sequence[str], samples: Samples) -> dict[str, Interval]:
    """Bootstrap intervals, or none where the samples are too few to resample."""
    if len(samples.parts) < MIN_TO_RESAMPLE:
        return {}
    rows = []  # For each sample: its number of puzzles, and then each solver's total.
    for part in samples.parts:
        totals = [math.fsum(instance.par2(name) for instance in part) for name in solvers]
        rows.append([len(part), *totals])
    means: dict[str, list[float]] = {name: [] for name in solvers}
    for resample in resampled_totals(rows):
        puzzles, *totals = resample.tolist()
        for name, total in zip(solvers, totals, strict=True):
            means[name].append(total / puzzles)
    return {name: middle_95(own) for name, own in means.items()}
