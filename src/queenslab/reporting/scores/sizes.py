"""One model's results at one size, as papers on search tabulate them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, median

from queenslab.core.answers import Outcome
from queenslab.reporting.scores.groups import Group, puzzle_key, runs_of
from queenslab.reporting.scores.solvers import SolverNames
from queenslab.reporting.scores.statistics import Interval, wilson_interval
from queenslab.runners.store.records import Record

_NOT_MADE = Outcome.SKIPPED, Outcome.UNSUPPORTED


@dataclass(frozen=True)
class AtSize:
    solver: str
    n: int
    runs: Sequence[Record]

    @property
    def successes(self) -> list[Record]:
        return [run for run in self.runs if run.answered]

    @property
    def failures(self) -> list[Record]:
        """The runs that were made, and gave no answer."""
        return [run for run in self.runs if not run.answered and run.outcome not in _NOT_MADE]

    @property
    def success_rate(self) -> float | None:
        """The share of runs that answered, or None if no run was made.

        A skipped run counts as a failure, or only the lucky seeds of a series would be left.
        """
        if not self.successes and not self.failures:
            return None
        return len(self.successes) / len(self.runs)

    @property
    def samples(self) -> int:
        """A repeat with the same puzzle and seed makes the same search, so it is no new sample."""
        return len({(puzzle_key(run.puzzle), run.seed) for run in self.runs})

    @property
    def interval(self) -> Interval | None:
        if self.success_rate is None or self.samples < 2:
            return None
        return wilson_interval(self.success_rate * self.samples, self.samples)

    @property
    def median_seconds(self) -> float | None:
        """The median time of the successes."""
        return median(run.seconds.total for run in self.successes) if self.successes else None

    @property
    def size(self) -> dict[str, float]:
        return _means(run.size for run in self.runs)

    @property
    def on_success(self) -> dict[str, float]:
        return _means(run.effort for run in self.successes)

    @property
    def on_failure(self) -> dict[str, float]:
        return _means(run.effort for run in self.failures)


def by_size(group: Group, names: SolverNames) -> list[AtSize]:
    """The rows of each solver that is not disqualified, from its smallest board to its largest."""
    return [
        AtSize(solver, n, runs)
        for solver in group.solvers
        if solver not in names.disqualified
        for n, instances in group.by_size.items()
        if (runs := runs_of(solver, instances))
    ]


def mean_seconds(runs: Sequence[Record]) -> float | None:
    return fmean(run.seconds.total for run in runs) if runs else None


def _means(counters: Iterable[Mapping[str, int]]) -> dict[str, float]:
    """Each counter's mean over the runs that recorded it. A killed run has none, which is not 0."""
    values: dict[str, list[int]] = {}
    for own in counters:
        for name, number in own.items():
            values.setdefault(name, []).append(number)
    return {name: fmean(numbers) for name, numbers in values.items()}
