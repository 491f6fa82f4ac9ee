"""Scores the entrants of a contest, and says how sure the lead is."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import fmean

from queenslab.runners.report.contests import Contest, Heat, grouped
from queenslab.runners.report.estimates import Interval, middle_95, resampled_totals, sign_test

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
class Duel:
    """How often the leader beat the runner-up, over independent units."""

    wins: int
    losses: int
    units: int

    @property
    def p_value(self) -> float:
        return sign_test(self.wins, self.losses)


def standings(entrants: Sequence[str], heats: Sequence[Heat]) -> list[Standing]:
    """Lowest PAR-2 first."""
    table = [
        Standing(name, [heat.time(name) for heat in heats], [heat.par2(name) for heat in heats])
        for name in (entrants if heats else ())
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


def par2_intervals(table: Sequence[Standing], heats: Sequence[Heat]) -> Sequence[Interval | None]:
    """Bootstrap intervals, or None where the puzzles are too few to resample."""
    units = _units(heats)
    if len(units) < MIN_UNITS_FOR_INTERVAL:
        return [None] * len(table)
    rows = [[len(unit), *(_total(standing, unit) for standing in table)] for unit in units]
    means = [(totals[1:] / totals[0]).tolist() for totals in resampled_totals(rows)]
    return [middle_95(column) for column in zip(*means, strict=True)]


def duel(leader: Standing, other: Standing, heats: Sequence[Heat]) -> Duel:
    leads = [_total(other, unit) - _total(leader, unit) for unit in _units(heats)]
    return Duel(sum(lead > 0 for lead in leads), sum(lead < 0 for lead in leads), len(leads))


def leaders_by_size(contest: Contest) -> list[tuple[str | None, int, int]]:
    """Stretches of sizes with one leader: who, from, to. None where nobody solved a puzzle."""
    leaders = [(_leader(contest.ranked, heats), n) for n, heats in contest.by_size.items()]
    stretches = [list(stretch) for _, stretch in groupby(leaders, key=lambda pair: pair[0])]
    return [(stretch[0][0], stretch[0][1], stretch[-1][1]) for stretch in stretches]


def _leader(ranked: Sequence[str], heats: Sequence[Heat]) -> str | None:
    present = [name for name in ranked if any(name in heat.runs for heat in heats)]
    shared = [heat for heat in heats if all(name in heat.runs for name in present)]
    table = standings(present, shared)
    return table[0].entrant if any(standing.solved for standing in table) else None


def _units(heats: Sequence[Heat]) -> list[list[int]]:
    return list(grouped(range(len(heats)), lambda index: heats[index].unit).values())


def _total(standing: Standing, unit: Sequence[int]) -> float:
    return math.fsum(standing.scores[index] for index in unit)
