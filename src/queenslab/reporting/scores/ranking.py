"""Scores the solvers of a group, and says how sure the lead is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import fmean

from queenslab.reporting.scores.groups import Group, InstanceRuns, grouped
from queenslab.reporting.scores.statistics import (
    Interval,
    middle_95,
    quantile,
    resampled_totals,
    sign_test,
)

VIRTUAL_BEST = "virtual best solver"
MIN_UNITS_FOR_INTERVAL = 10
_SIGNIFICANT = 0.05


@dataclass(frozen=True)
class Score:
    """A solver's median, PAR-2 score and noise on each scored puzzle."""

    solver: str
    medians: Sequence[float]
    scores: Sequence[float]
    noises: Sequence[float] = ()

    @property
    def solved(self) -> int:
        return sum(map(math.isfinite, self.medians))

    @property
    def par2(self) -> float:
        return fmean(self.scores)

    @property
    def quartiles(self) -> list[float]:
        return [quantile(self.medians, share) for share in (0.25, 0.5, 0.75)]


@dataclass(frozen=True)
class SignTest:
    """How often the leader beat a rival, over the independent units that either solved."""

    wins: int
    losses: int
    units: int

    @property
    def p_value(self) -> float:
        return sign_test(self.wins, self.losses)

    @property
    def separates(self) -> bool:
        """A few units cannot reach significance, so it is enough to win most and lose none."""
        if self.losses == 0 and self.wins > self.units / 2:
            return True
        return self.wins > self.losses and self.p_value <= _SIGNIFICANT


def ranking(solvers: Sequence[str], instances: Sequence[InstanceRuns]) -> list[Score]:
    """Lowest PAR-2 first."""
    table = [
        Score(
            name,
            [instance.median(name) for instance in instances],
            [instance.par2(name) for instance in instances],
            [instance.noise(name) for instance in instances],
        )
        for name in (solvers if instances else ())
    ]
    return sorted(table, key=lambda score: score.par2)


def virtual_best(table: Sequence[Score]) -> Score:
    """The best solver on each puzzle, as if chosen beforehand."""
    medians = map(min, zip(*(score.medians for score in table), strict=True))
    scores = map(min, zip(*(score.scores for score in table), strict=True))
    return Score(VIRTUAL_BEST, list(medians), list(scores))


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


def sign_test_of(leader: Score, other: Score, instances: Sequence[InstanceRuns]) -> SignTest:
    """A difference within the noise is a tie."""
    wins = losses = units = 0
    for unit in units_of(instances):
        solved = [i for i in unit if min(leader.medians[i], other.medians[i]) < math.inf]
        lead = _total(other, solved) - _total(leader, solved)
        noise = math.fsum(max(leader.noises[i], other.noises[i]) for i in solved)
        wins, losses, units = wins + (lead > noise), losses + (lead < -noise), units + bool(solved)
    return SignTest(wins, losses, units)


def leaders(table: Sequence[Score], instances: Sequence[InstanceRuns]) -> tuple[str, ...]:
    """The lowest PAR-2, and all whom the data do not separate from it. Empty if none solved."""
    table = [score for score in table if score.solved]
    return tuple(x.solver for x in table if not sign_test_of(table[0], x, instances).separates)


def leaders_by_size(
    group: Group, category: Sequence[str]
) -> list[tuple[tuple[str, ...], int, int]]:
    """Stretches of sizes with the same leaders: who, from, to."""
    found = [(_leaders_of(category, instances), n) for n, instances in group.by_size.items()]
    stretches = [list(stretch) for _, stretch in groupby(found, key=lambda pair: pair[0])]
    return [(stretch[0][0], stretch[0][1], stretch[-1][1]) for stretch in stretches]


def _leaders_of(category: Sequence[str], instances: Sequence[InstanceRuns]) -> tuple[str, ...]:
    present = [name for name in category if any(name in instance.runs for instance in instances)]
    shared = [instance for instance in instances if all(name in instance.runs for name in present)]
    return tuple(sorted(leaders(ranking(present, shared), shared)))


def units_of(instances: Sequence[InstanceRuns]) -> list[list[int]]:
    return list(grouped(range(len(instances)), lambda index: instances[index].unit).values())


def _total(score: Score, unit: Sequence[int]) -> float:
    return math.fsum(score.scores[index] for index in unit)
