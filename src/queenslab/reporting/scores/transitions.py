"""Finds sweeps over the number of constraints, and where half of their puzzles are solvable."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from queenslab.core.answers import Status
from queenslab.reporting.scores.groups import Group, InstanceRuns, grouped, swept_levels
from queenslab.reporting.scores.statistics import (
    MIN_TO_RESAMPLE,
    Interval,
    halfway_point,
    quantile,
    resampled_totals,
)


@dataclass(frozen=True)
class ConstraintSweep:
    """Puzzles of one group, family and size, by their number of constraints."""

    group: Group
    levels: Mapping[int, Sequence[InstanceRuns]]

    @cached_property
    def instances(self) -> list[InstanceRuns]:
        return [instance for instances in self.levels.values() for instance in instances]

    @property
    def n(self) -> int:
        return self.instances[0].puzzle.n

    @property
    def name(self) -> str:
        return self.instances[0].puzzle.group

    @property
    def published(self) -> float | None:
        """The halfway point that the suite cites, if any."""
        for instance in self.instances:
            if instance.puzzle.published_halfway:
                return instance.puzzle.published_halfway
        return None

    @cached_property
    def tallies(self) -> list[Counter[Status]]:
        """How many puzzles have each status, level by level."""
        return [Counter(map(self._status, instances)) for instances in self.levels.values()]

    @property
    def halfway(self) -> float:
        """The level at which half of the decided puzzles are solvable."""
        solvable = [tally[Status.SOLVED] for tally in self.tallies]
        decided = [tally.total() - tally[Status.UNKNOWN] for tally in self.tallies]
        return halfway_point(list(self.levels), solvable, decided)

    @cached_property
    def interval(self) -> Interval | None:
        """The 95% bootstrap interval of `halfway`.

        Its low end takes every undecided puzzle as impossible, and its high end as solvable.
        """
        samples = grouped(self.instances, lambda instance: instance.related_set).values()
        if len(samples) < MIN_TO_RESAMPLE:
            return None
        levels = list(self.levels)
        lows, highs = [], []
        for totals in resampled_totals([self._counts(sample) for sample in samples]):
            surely, maybe, trials = totals.reshape(-1, 3).T.tolist()
            lows.append(halfway_point(levels, surely, trials))
            highs.append(halfway_point(levels, maybe, trials))
        return quantile(lows, 0.025), quantile(highs, 0.975)

    def _counts(self, sample: Sequence[InstanceRuns]) -> list[int]:
        """Three counts for each level in turn: surely solvable, maybe solvable, and all."""
        by_level = grouped(sample, lambda instance: instance.puzzle.constraints)
        counts = []
        for level in self.levels:
            tally = Counter(map(self._status, by_level.get(level, ())))
            maybe = tally.total() - tally[Status.IMPOSSIBLE]
            counts += [tally[Status.SOLVED], maybe, tally.total()]
        return counts

    def _status(self, instance: InstanceRuns) -> Status:
        runs = (run for solver in self.group.ranked for run in instance.runs.get(solver, ()))
        claims = {run.status for run in runs if run.answered}
        return claims.pop() if len(claims) == 1 else Status.UNKNOWN


def sweeps_of(group: Group) -> list[ConstraintSweep]:
    return [ConstraintSweep(group, levels) for levels in swept_levels(group.instances)]


def is_size_series(group: Group) -> bool:
    """Whether time against n means something: a sweep mixes easy and hard puzzles at each size."""
    return len(group.by_size) > 1 and bool(group.ranked) and not sweeps_of(group)
