"""One job's ranking with its evidence, from which every table and figure of it is made."""

from functools import cache, cached_property
from itertools import pairwise

from queenslab.reporting.scores.groups import Group, runs_of
from queenslab.reporting.scores.leads import Lead, PairedTest
from queenslab.reporting.scores.ranking import (
    VIRTUAL_BEST,
    Score,
    par2_intervals,
    ranking,
    score_of,
    with_virtual_best,
)
from queenslab.reporting.scores.samples import samples_of
from queenslab.reporting.scores.solvers import Kind, SolverNames, models_behind
from queenslab.reporting.scores.statistics import Interval
from queenslab.runners.loading.spec import canonical_name


class Standings:
    def __init__(self, group: Group, names: SolverNames) -> None:
        self.group = group
        self._names = names
        self.table = ranking(group.ranked, group.scored)
        self.portfolio = [score for score in self.table if not self._repeats_others(score.solver)]
        """The scores of the solvers that the virtual best solver chooses among."""
        self.virtual_best: Score | None = None
        self._solvers = list(group.ranked)
        instances = group.scored
        if len(self.portfolio) > 1:
            portfolio = [score.solver for score in self.portfolio]
            instances = [with_virtual_best(instance, portfolio) for instance in instances]
            self.virtual_best = score_of(VIRTUAL_BEST, instances)
            self._solvers.append(VIRTUAL_BEST)
        self.samples = samples_of(instances, self._solvers)
        self._scores = {score.solver: score for score in self.table}
        self.lead = cache(self._lead)

    def _lead(self, first: str, second: str) -> Lead:
        return PairedTest(self._scores[first], self._scores[second], self.samples).lead()

    @cached_property
    def leads_on_next(self) -> dict[str, Lead]:
        """How each solver but the last stands against the one below it."""
        return {one: self.lead(one, other) for one, other in pairwise(self._scores)}

    def first_clear_lead(self, solver: str) -> str | None:
        """The highest ranked solver that this one is clear of."""
        order = list(self._scores)
        below = order[order.index(solver) + 1 :]
        return next((other for other in below if self.lead(solver, other).is_clear), None)

    @cached_property
    def intervals(self) -> dict[str, Interval]:
        """The 95% interval of each solver's PAR-2. There are none if the samples are too few."""
        return par2_intervals(self._solvers, self.samples)

    def ran(self, solver: str) -> list[str]:
        return self._names.ran(runs_of(solver, self.group.instances))

    def _repeats_others(self, solver: str) -> bool:
        """Whether it is `auto`, and all that it chose is ranked beside it."""
        if self._names.kind(solver) != Kind.CHOOSER:
            return False
        scored = self.group.scored
        others = [name for name in self.group.ranked if self._names.kind(name) != Kind.CHOOSER]
        ranked = {self._names.models[name] for name in others}
        ranked |= models_behind(run for name in others for run in runs_of(name, scored))
        chosen = set(map(canonical_name, models_behind(runs_of(solver, scored))))
        return bool(chosen) and chosen <= set(map(canonical_name, ranked))
