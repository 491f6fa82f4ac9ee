"""Sorts records into fair comparisons.

An instance is one task on one puzzle. A group is the instances that a suite puts under one heading.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import NamedTuple, TypeVar

from queenslab.core.answers import Outcome, Task
from queenslab.reporting.scores.measures import CPU_TIME, Measure
from queenslab.reporting.scores.solvers import SolverNames
from queenslab.reporting.scores.statistics import quantile
from queenslab.runners.store.context import PuzzleInfo
from queenslab.runners.store.records import Record

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)

_MIN_LEVELS = 3
"""A sweep has several puzzles at each of this many numbers of constraints, or levels."""


def grouped(things: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups = defaultdict(list)
    for thing in things:
        groups[key(thing)].append(thing)
    return dict(groups)


class PuzzleKey(NamedTuple):
    """Tells puzzles apart, and sorts them by size."""

    n: int
    constraints: int
    id: str
    family: str
    seed: str
    """Two seeds that generate one puzzle are still two samples."""


def puzzle_key(puzzle: PuzzleInfo) -> PuzzleKey:
    return PuzzleKey(puzzle.n, puzzle.constraints, puzzle.id, puzzle.family, str(puzzle.seed))


def in_order(records: Iterable[Record]) -> list[Record]:
    return sorted(records, key=lambda record: (record.seed, record.repeat))


@dataclass(frozen=True, slots=True)
class InstanceRuns:
    puzzle: PuzzleInfo
    runs: Mapping[str, Sequence[Record]]
    """Each solver's runs, by seed and repeat."""
    penalty: float
    """What an unsolved run scores."""
    measure: Measure

    def median(self, solver: str) -> float:
        """The median of the solver's runs. It is finite if more than half of them answered."""
        return quantile(map(self.measure.of, self.runs[solver]), 0.5)

    def par2(self, solver: str) -> float:
        """The penalised average: the mean of the runs, with the penalty for each unsolved one."""
        runs = self.runs[solver]
        return fmean(self.measure.of(run) if run.answered else self.penalty for run in runs)

    def success_rate(self, solver: str) -> float:
        return fmean(run.answered for run in self.runs[solver])

    def shortfall(self, solver: str) -> float:
        """For `best`: from 0 with the best board that any run found, to 1 with no board."""
        own = self.runs[solver]
        if own[0].task is not Task.BEST:
            return 0.0
        runs = [run for each in self.runs.values() for run in each if not run.faults]
        boards = [run for run in runs if run.cost is not None]
        if not boards:  # To prove that there is none is the best answer.
            return 1 - self.success_rate(solver)
        costs = [run.cost or 0 for run in boards]
        best = max(costs) if boards[0].maximize else min(costs)
        return fmean(_shortfall(run.cost, best) for run in own)

    def by_seed(self, solver: str) -> list[float]:
        """The median of each seed's repeats."""
        seeds = grouped(self.runs[solver], lambda run: run.seed).values()
        return [quantile(map(self.measure.of, runs), 0.5) for runs in seeds]

    @property
    def related_set(self) -> Hashable:
        """Equal for puzzles that may extend one another, and so are not independent samples."""
        puzzle = self.puzzle
        if "diagonals" in puzzle.parameters:  # It has the first few diagonals of a file.
            file_name, _, _ = puzzle.label.rpartition(", ")
            return file_name
        if puzzle.seed is None:
            return puzzle.id
        return puzzle.family, puzzle.n, puzzle.seed


def _shortfall(cost: int | None, best: int) -> float:
    if cost is None:
        return 1.0
    relative_gap = abs(cost - best) / max(abs(best), 1)
    return 1 - 1 / (1 + relative_gap)


@dataclass(frozen=True)
class Group:
    task: str
    name: str
    instances: Sequence[InstanceRuns]
    solvers: Sequence[str]
    ranked: Sequence[str]
    """The solvers that have the measure, take some of the puzzles, and are not disqualified."""

    @property
    def measure(self) -> Measure:
        return self.instances[0].measure

    @property
    def title(self) -> str:
        return f"{self.task}: {self.name}"

    @cached_property
    def scored(self) -> list[InstanceRuns]:
        """The puzzles that every ranked solver has met. Only those can be scored fairly."""
        if not self.ranked:
            return []
        ranked = set(self.ranked)
        return [instance for instance in self.instances if ranked <= instance.runs.keys()]

    @cached_property
    def by_size(self) -> dict[int, list[InstanceRuns]]:
        return dict(sorted(grouped(self.instances, lambda instance: instance.puzzle.n).items()))

    def records(self) -> Iterator[Record]:
        for instance in self.instances:
            for runs in instance.runs.values():
                yield from runs


def runs_of(solver: str, instances: Iterable[InstanceRuns]) -> list[Record]:
    return [run for instance in instances for run in instance.runs.get(solver, ())]


def limits_approached(group: Group, instances: Sequence[InstanceRuns]) -> list[float]:
    """The time limits of which a run used over a fifth. The others would only stretch an axis."""
    if not group.measure.is_time:
        return []
    limits = set()
    for solver in group.ranked:
        for run in runs_of(solver, instances):
            if run.limits.seconds and run.seconds.total > run.limits.seconds / 5:
                limits.add(run.limits.seconds)
    return sorted(limits)


def task_name(task: Task, fundamental: bool) -> str:
    return f"{task} (fundamental)" if fundamental else task.value


def groups_of(
    records: Sequence[Record], solver_names: SolverNames, measure: Measure
) -> list[Group]:
    """The groups, in an order that does not depend on the order in which runs finished."""
    penalty = penalty_rule(records, measure)

    def job_of(run: Record) -> tuple[int, bool, str]:
        return list(Task).index(run.task), run.fundamental, run.puzzle.group

    groups = []
    for _, own in sorted(grouped(in_order(records), job_of).items()):
        puzzles = grouped(own, lambda record: puzzle_key(record.puzzle))
        instances = [
            InstanceRuns(runs[0].puzzle, grouped(runs, solver_names.solver), penalty(runs), measure)
            for _, runs in sorted(puzzles.items())
        ]
        task = task_name(own[0].task, own[0].fundamental)
        for name, part in _split_by_models(own[0].puzzle.group, instances).items():
            groups.append(_group(task, name, part, solver_names))
    return groups


def swept_levels(instances: Iterable[InstanceRuns]) -> Iterator[dict[int, list[InstanceRuns]]]:
    """Each family and size that has several puzzles at each of several numbers of constraints."""
    families = grouped(instances, lambda instance: (instance.puzzle.n, instance.puzzle.family))
    for alike in families.values():
        levels = grouped(alike, lambda instance: instance.puzzle.constraints)
        if sum(len(own) > 1 for own in levels.values()) >= _MIN_LEVELS:
            yield dict(sorted(levels.items()))


def _split_by_models(name: str, instances: list[InstanceRuns]) -> dict[str, list[InstanceRuns]]:
    """Split a group of sweeps wherever its sizes were run with different models.

    Each size's sweep is an experiment of its own. The result has each part under its name.
    """
    by_size = grouped(instances, lambda instance: instance.puzzle.n)

    def solvers_at(n: int) -> frozenset[str]:
        return frozenset(solver for instance in by_size[n] for solver in instance.runs)

    sizes_by_solvers = grouped(by_size, solvers_at)
    if len(sizes_by_solvers) == 1 or not any(swept_levels(instances)):
        return {name: instances}
    parts = {}
    for sizes in sizes_by_solvers.values():
        listed = ", ".join(map(str, sizes))
        parts[f"{name}, n={listed}"] = [instance for n in sizes for instance in by_size[n]]
    return parts


def penalty_rule(
    records: Sequence[Record], measure: Measure
) -> Callable[[Sequence[Record]], float]:
    """A function from all of a puzzle's runs to what an unsolved one scores.

    They share one penalty, or a shorter limit would be rewarded.
    """
    if not measure.is_time:
        largest_count = {
            task: max(1, *(run.effort.get(measure.name, 0) for run in runs))
            for task, runs in grouped(records, lambda record: record.task).items()
        }
        return lambda runs: 2 * largest_count[runs[0].task]

    longest = max(max(run.limits.seconds or 0, run.seconds.total, measure.least) for run in records)

    def time_allowed(run: Record) -> float:
        seconds = run.limits.seconds or longest
        return seconds * run.threads if measure == CPU_TIME else seconds

    return lambda runs: 2 * max(map(time_allowed, runs))


def _group(
    task: str, name: str, instances: Sequence[InstanceRuns], solver_names: SolverNames
) -> Group:
    solvers = sorted({solver for instance in instances for solver in instance.runs})
    ranked = [
        solver
        for solver in solvers
        if solver not in solver_names.disqualified
        and any(run.outcome is not Outcome.UNSUPPORTED for run in runs_of(solver, instances))
        and instances[0].measure.is_recorded_by(runs_of(solver, instances))
    ]
    return Group(task, name, instances, solvers, ranked)
