"""Finds sweeps over the number of constraints, and where half of their puzzles are solvable."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from queenslab.results import Status
from queenslab.runners.report.contests import Contest, Heat, grouped, swept_levels
from queenslab.runners.report.estimates import (
    Interval,
    halfway_point,
    quantile,
    resampled_totals,
)
from queenslab.runners.report.standings import MIN_UNITS_FOR_INTERVAL


@dataclass(frozen=True)
class Sweep:
    """Puzzles of one group, family and size, by their number of constraints."""

    contest: Contest
    levels: Mapping[int, Sequence[Heat]]

    @cached_property
    def heats(self) -> list[Heat]:
        return [heat for heats in self.levels.values() for heat in heats]

    @property
    def n(self) -> int:
        return self.heats[0].puzzle.n

    @property
    def group(self) -> str:
        return self.heats[0].puzzle.group

    @property
    def published(self) -> float | None:
        return next(filter(None, (heat.puzzle.published_halfway for heat in self.heats)), None)

    @cached_property
    def tallies(self) -> list[Counter[Status]]:
        """How many puzzles have each status, level by level."""
        return [Counter(map(self._status, heats)) for heats in self.levels.values()]

    @property
    def halfway(self) -> float:
        """Among the puzzles that were decided."""
        solvable = [tally[Status.SOLVED] for tally in self.tallies]
        decided = [tally.total() - tally[Status.UNKNOWN] for tally in self.tallies]
        return halfway_point(list(self.levels), solvable, decided)

    @cached_property
    def interval(self) -> Interval | None:
        """The low end takes every undecided puzzle as impossible, and the high end as solvable."""
        units = grouped(self.heats, lambda heat: heat.unit).values()
        if len(units) < MIN_UNITS_FOR_INTERVAL:
            return None
        levels, lows, highs = list(self.levels), [], []
        for totals in resampled_totals([self._counts(unit) for unit in units]):
            surely, maybe, trials = totals.reshape(-1, 3).T.tolist()
            lows.append(halfway_point(levels, surely, trials))
            highs.append(halfway_point(levels, maybe, trials))
        return quantile(lows, 0.025), quantile(highs, 0.975)

    def _counts(self, unit: Sequence[Heat]) -> list[int]:
        """For each level: surely solvable, maybe solvable, and all."""
        counts = {level: [0, 0, 0] for level in self.levels}
        for heat in unit:
            status, own = self._status(heat), counts[heat.puzzle.constraints]
            own[0] += status is Status.SOLVED
            own[1] += status is not Status.IMPOSSIBLE
            own[2] += 1
        return [count for own in counts.values() for count in own]

    def _status(self, heat: Heat) -> Status:
        runs = (run for entrant in self.contest.ranked for run in heat.runs.get(entrant, ()))
        claims = {run.status for run in runs if run.answered}
        return claims.pop() if len(claims) == 1 else Status.UNKNOWN


def sweeps_of(contest: Contest) -> list[Sweep]:
    return [Sweep(contest, levels) for levels in swept_levels(contest.heats)]


def is_size_series(contest: Contest) -> bool:
    """Whether time against n means something: a sweep mixes easy and hard puzzles at each size."""
    return len(contest.by_size) > 1 and bool(contest.ranked) and not sweeps_of(contest)
