"""Sorts records into fair comparisons.

An instance is one task on one puzzle. A group is the instances that a suite puts under one heading.
A section is the groups of one task that had the same models, and so may be pooled.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import TypeVar

from queenslab.reporting.statistics import quantile
from queenslab.results import Outcome, Task
from queenslab.runners.store.context import PuzzleInfo
from queenslab.runners.store.records import Record
from queenslab.text import counted

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)

SHORTEST_SECONDS = 1e-6
"""Ratios and log scales cannot take zero."""
_MIN_LEVELS = 3


def grouped(things: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups = defaultdict(list)
    for thing in things:
        groups[key(thing)].append(thing)
    return dict(groups)


def identity(puzzle: PuzzleInfo) -> tuple[int, int, str, str, str]:
    """Sorts by size. Two seeds that generate one puzzle are still two samples."""
    return puzzle.n, puzzle.constraints, puzzle.id, puzzle.family, str(puzzle.seed)


def run_time(record: Record) -> float:
    return max(record.seconds.total, SHORTEST_SECONDS) if record.answered else math.inf


def ending(record: Record) -> str:
    """The outcome, with giving up told apart from answering."""
    if record.outcome is Outcome.FINISHED:
        return "answered" if record.answered else "gave up"
    return record.outcome or "skipped"


@dataclass(frozen=True, slots=True)
class InstanceRuns:
    puzzle: PuzzleInfo
    runs: Mapping[str, Sequence[Record]]
    """Each entrant's repeats."""
    penalty: float
    """What an unsolved run scores."""

    def time(self, entrant: str) -> float:
        """The median repeat: finite, and so solved, if more than half of them answered."""
        return quantile(map(run_time, self.runs[entrant]), 0.5)

    def par2(self, entrant: str) -> float:
        return fmean(run_time(run) if run.answered else self.penalty for run in self.runs[entrant])

    @property
    def unit(self) -> Hashable:
        """What is independent: one seed's puzzles of one size may extend each other."""
        puzzle = self.puzzle
        return puzzle.id if puzzle.seed is None else (puzzle.family, puzzle.n, puzzle.seed)


@dataclass(frozen=True)
class Group:
    task: str
    name: str
    instances: Sequence[InstanceRuns]
    entrants: Sequence[str]
    ranked: Sequence[str]
    """The entrants that are neither disqualified nor unable to take any of the puzzles."""

    @cached_property
    def scored(self) -> list[InstanceRuns]:
        """Only the puzzles that every ranked entrant has met can be scored fairly."""
        ranked = set(self.ranked)
        return [
            instance for instance in self.instances if ranked and ranked <= instance.runs.keys()
        ]

    @cached_property
    def by_size(self) -> dict[int, list[InstanceRuns]]:
        return dict(sorted(grouped(self.instances, lambda instance: instance.puzzle.n).items()))

    @cached_property
    def time_limits(self) -> list[float]:
        return sorted({record.limits.seconds for record in self.records() if record.limits.seconds})

    def records(self) -> Iterator[Record]:
        return (
            run for instance in self.instances for runs in instance.runs.values() for run in runs
        )


@dataclass(frozen=True)
class Section:
    whole: Group
    groups: Sequence[Group]


def runs_of(entrant: str, instances: Iterable[InstanceRuns]) -> list[Record]:
    return [run for instance in instances for run in instance.runs.get(entrant, ())]


class Roster:
    """Names the entrants. A model is one entrant for each thread count and edit of its file."""

    def __init__(self, records: Sequence[Record], wrong: Collection[str]) -> None:
        self._names: dict[tuple[str, int, str | None], str] = {}
        variants = dict.fromkeys(map(_variant, records))
        for model, own in grouped(variants, lambda variant: variant[0]).items():
            _, thread_counts, digests = map(set, zip(*own, strict=True))
            for _, threads, digest in own:
                marks = [counted(threads, "thread")] if len(thread_counts) > 1 else []
                marks += [f"file {str(digest)[:8]}"] if len(digests) > 1 else []
                name = f"{model} ({', '.join(marks)})" if marks else model
                self._names[model, threads, digest] = name
        self.models = {name: model for (model, _, _), name in self._names.items()}
        self.disqualified = {name for name, model in self.models.items() if model in wrong}

    def entrant(self, record: Record) -> str:
        return self._names[_variant(record)]


def _variant(record: Record) -> tuple[str, int, str | None]:
    return record.model, record.threads, record.model_digest


def task_name(task: Task, fundamental: bool) -> str:
    return f"{task} (fundamental)" if fundamental else task.value


def sections_of(records: Sequence[Record], roster: Roster) -> list[Section]:
    """In an order that does not depend on the order in which runs finished."""
    longest = max(max(record.limits.seconds or 0, record.seconds.total) for record in records)
    asked = grouped(records, lambda r: (list(Task).index(r.task), r.fundamental, r.puzzle.group))
    groups = []
    for _, own in sorted(asked.items()):
        puzzles = grouped(own, lambda record: identity(record.puzzle))
        instances = [_instance_runs(runs, roster, longest) for _, runs in sorted(puzzles.items())]
        task = task_name(own[0].task, own[0].fundamental)
        for name, part in _parts(own[0].puzzle.group, instances):
            groups.append(_group(task, name, part, roster))
    alike = grouped(groups, lambda group: (group.task, *group.entrants))
    return [Section(_pooled(groups, roster), groups) for groups in alike.values()]


def swept_levels(instances: Iterable[InstanceRuns]) -> Iterator[dict[int, list[InstanceRuns]]]:
    """Each family and size that has several puzzles at each of several numbers of constraints."""
    for alike in grouped(
        instances, lambda instance: (instance.puzzle.n, instance.puzzle.family)
    ).values():
        levels = grouped(alike, lambda instance: instance.puzzle.constraints)
        if sum(len(own) > 1 for own in levels.values()) >= _MIN_LEVELS:
            yield dict(sorted(levels.items()))


def _parts(group: str, instances: list[InstanceRuns]) -> list[tuple[str, list[InstanceRuns]]]:
    """Each size's sweep is an experiment of its own, so those with other models stand apart."""
    if not any(swept_levels(instances)):
        return [(group, instances)]
    sizes = grouped(instances, lambda instance: instance.puzzle.n)
    alike = grouped(
        sizes, lambda n: frozenset(name for instance in sizes[n] for name in instance.runs)
    )
    return [
        (
            f"{group}, n={', '.join(map(str, own))}" if len(alike) > 1 else group,
            [instance for n in own for instance in sizes[n]],
        )
        for own in alike.values()
    ]


def _instance_runs(records: Sequence[Record], roster: Roster, longest: float) -> InstanceRuns:
    # One penalty for all on a puzzle, or a shorter limit would be rewarded.
    limit = max(record.limits.seconds or longest for record in records)
    return InstanceRuns(
        records[0].puzzle, grouped(records, roster.entrant), 2 * (limit or SHORTEST_SECONDS)
    )


def _group(task: str, name: str, instances: Sequence[InstanceRuns], roster: Roster) -> Group:
    entrants = sorted({entrant for instance in instances for entrant in instance.runs})
    ranked = [
        entrant
        for entrant in entrants
        if entrant not in roster.disqualified
        and any(run.outcome is not Outcome.UNSUPPORTED for run in runs_of(entrant, instances))
    ]
    return Group(task, name, instances, entrants, ranked)


def _pooled(groups: Sequence[Group], roster: Roster) -> Group:
    if len(groups) == 1:
        return groups[0]
    instances = {
        identity(instance.puzzle): instance for group in groups for instance in group.instances
    }
    names = [group.name for group in groups]
    title = "; ".join(names) if len(names) <= 3 else f"{names[0]} and {len(names) - 1} more groups"
    return _group(groups[0].task, title, list(instances.values()), roster)
