"""Scores the entrants of a group, and says how sure the lead is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import fmean

from queenslab.reporting.groups import Group, InstanceRuns, grouped
from queenslab.reporting.statistics import Interval, middle_95, resampled_totals, sign_test

VIRTUAL_BEST = "virtual best solver"
MIN_UNITS_FOR_INTERVAL = 10


@dataclass(frozen=True)
class Standing:
    """An entrant's time and PAR-2 score on each scored puzzle."""

    entrant: str
    times: Sequence[float]
    scores: Sequence[float]

    @property
    def solved(self) -> int:
        return sum(map(math.isfinite, self.times))

    @property
    def par2(self) -> float:
        return fmean(self.scores)


@dataclass(frozen=True)
class SignTest:
    """How often the leader beat the runner-up, over independent units."""

    wins: int
    losses: int
    units: int

    @property
    def p_value(self) -> float:
        return sign_test(self.wins, self.losses)


def standings(entrants: Sequence[str], instances: Sequence[InstanceRuns]) -> list[Standing]:
    """Lowest PAR-2 first."""
    table = [
        Standing(
            name,
            [instance.time(name) for instance in instances],
            [instance.par2(name) for instance in instances],
        )
        for name in (entrants if instances else ())
    ]
    return sorted(table, key=lambda standing: standing.par2)


def virtual_best(table: Sequence[Standing]) -> Standing:
    """The best entrant on each puzzle, as if chosen beforehand."""
    times = map(min, zip(*(standing.times for standing in table), strict=True))
    scores = map(min, zip(*(standing.scores for standing in table), strict=True))
    return Standing(VIRTUAL_BEST, list(times), list(scores))


def profile(table: Sequence[Standing]) -> list[list[tuple[float, float]]]:
    """For each entrant, the share of all puzzles that it solved within each factor of the best."""
    best, curves = virtual_best(table).times, []
    for standing in table:
        pairs = zip(standing.times, best, strict=True)
        factors = sorted(time / least for time, least in pairs if math.isfinite(time))
        shares = {factor: done / len(best) for done, factor in enumerate(factors, start=1)}
        curves.append(list(({1.0: 0.0} | shares).items()))
    return curves


def par2_intervals(
    table: Sequence[Standing], instances: Sequence[InstanceRuns]
) -> Sequence[Interval | None]:
    """Bootstrap intervals, or None where the puzzles are too few to resample."""
    units = _units(instances)
    if len(units) < MIN_UNITS_FOR_INTERVAL:
        return [None] * len(table)
    rows = [[len(unit), *(_total(standing, unit) for standing in table)] for unit in units]
    means = [(totals[1:] / totals[0]).tolist() for totals in resampled_totals(rows)]
    return [middle_95(column) for column in zip(*means, strict=True)]


def sign_test_of(leader: Standing, other: Standing, instances: Sequence[InstanceRuns]) -> SignTest:
    leads = [_total(other, unit) - _total(leader, unit) for unit in _units(instances)]
    return SignTest(sum(lead > 0 for lead in leads), sum(lead < 0 for lead in leads), len(leads))


def leaders_by_size(group: Group) -> list[tuple[str | None, int, int]]:
    """Stretches of sizes with one leader: who, from, to. None where nobody solved a puzzle."""
    leaders = [(_leader(group.ranked, instances), n) for n, instances in group.by_size.items()]
    stretches = [list(stretch) for _, stretch in groupby(leaders, key=lambda pair: pair[0])]
    return [(stretch[0][0], stretch[0][1], stretch[-1][1]) for stretch in stretches]


def _leader(ranked: Sequence[str], instances: Sequence[InstanceRuns]) -> str | None:
    present = [name for name in ranked if any(name in instance.runs for instance in instances)]
    shared = [instance for instance in instances if all(name in instance.runs for name in present)]
    table = standings(present, shared)
    return table[0].entrant if any(standing.solved for standing in table) else None


def _units(instances: Sequence[InstanceRuns]) -> list[list[int]]:
    return list(grouped(range(len(instances)), lambda index: instances[index].unit).values())


def _total(standing: Standing, unit: Sequence[int]) -> float:
    return math.fsum(standing.scores[index] for index in unit)
