"""Warnings about timings that should not be compared as they stand."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import median

from queenslab._util.text import counted, printable, some
from queenslab.core.answers import Outcome
from queenslab.reporting.scores.groups import Group, grouped, runs_of
from queenslab.reporting.scores.measures import TIME, Measure
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.store.records import Record, failures

_BUSY_SHARE = 0.7
"""A machine may be busy if CPU time is under this share of wall time."""


def warnings_about(
    records: Sequence[Record], groups: Sequence[Group], measure: Measure
) -> tuple[str, ...]:
    timed = [record for record in records if not record.skipped]
    return (
        *_errors(timed),
        *_counter(groups, measure),
        *_machines(timed),
        *_software(timed),
        *_concurrency(timed),
        *_busy_machine(timed, measure),
        *(warning for group in groups for warning in _unfairness(group)),
    )


def _errors(records: Sequence[Record]) -> Iterator[str]:
    failed = grouped((record for record in records if record.failed), lambda record: record.model)
    for model, reason in failures(records).items():
        runs = failed[model]
        which = ", most often" if len({run.reason for run in runs}) > 1 else ""
        yield f"{model} failed in {counted(len(runs), 'run')}{which}: {printable(reason, 300)}"


def _counter(groups: Sequence[Group], measure: Measure) -> Iterator[str]:
    if measure.is_time:
        return
    lacking, is_mixed = set(), False
    for group in groups:
        runs = {solver: runs_of(solver, group.instances) for solver in group.solvers}
        lacking |= {solver for solver, own in runs.items() if not measure.is_recorded_by(own)}
        libraries = {runs[solver][0].model.partition(":")[0] for solver in group.ranked}
        if len(libraries) > 1:
            is_mixed = True
    if is_mixed:
        yield "Counters do not compare across libraries: each counts in its own way."
    if lacking:
        names = "; ".join(sorted(lacking))
        yield f"Not ranked in the jobs where their runs record no {measure.name}: {names}."


def is_starved(record: Record) -> bool:
    """Whether it timed out with so little of a core that the limit was not really given."""
    seconds = record.seconds
    return record.outcome is Outcome.TIMEOUT and seconds.cpu < _BUSY_SHARE * seconds.total


def _busy_machine(records: Sequence[Record], measure: Measure) -> Iterator[str]:
    times = [record.seconds for record in records if record.seconds.cpu and record.seconds.total]
    if not times:
        return
    wall_seconds = sum(each.total for each in times)
    if wall_seconds < 1:  # One short pause would swing the totals.
        share = median(each.cpu / each.total for each in times)
    else:
        share = sum(each.cpu for each in times) / wall_seconds
    if share < _BUSY_SHARE:
        other_way = ", or rank with --measure cpu" if measure == TIME else ""
        yield (
            f"The machine may have been busy: CPU time was {share:.0%} of wall time."
            f" Run again on an idle one{other_way}."
        )


def _machines(records: Sequence[Record]) -> Iterator[str]:
    environments = (record.environment for record in records)
    machines = Counter((each.host, each.cpu, each.cores) for each in environments)
    if len(machines) > 1:
        names = (
            f"{host} ({counted(runs, 'run')})" for (host, _, _), runs in sorted(machines.items())
        )
        yield (
            f"Timings from {len(machines)} machines are mixed: {some(names)}."
            " A difference between models may be one between machines."
        )


def _software(records: Sequence[Record]) -> Iterator[str]:
    versions = defaultdict(set)
    for environment in {record.environment for record in records}:
        versions["Python"].add(environment.python)
        for name, version in environment.libraries.items():
            versions[name].add(version)
    mixed = [
        f"{name} ({', '.join(sorted(own))})"
        for name, own in sorted(versions.items())
        if len(own) > 1
    ]
    if mixed:
        yield f"Timings from different software versions are mixed: {some(mixed)}."


def _concurrency(records: Sequence[Record]) -> Iterator[str]:
    shared = sum(record.concurrent for record in records)
    if 0 < shared < len(records):
        yield (
            f"Timings from concurrent and lone runs are mixed: {shared:,} of {len(records):,} runs"
            " may have competed with others for cores, caches and memory."
        )
    elif shared:
        yield (
            "The runs were concurrent, so they may have competed for cores, caches and memory."
            " For timings to publish, run one at a time."
        )


def _unfairness(group: Group) -> Iterator[str]:
    place = f"{group.task}, {group.name}"
    limits = {record.limits for record in group.records()}
    if len(limits) > 1:
        yield (
            f"Different limits are mixed in {place}: {some(sorted(map(Limits.describe, limits)))}."
            " A model with a lower limit may solve less for that reason alone."
        )
    unreduced = sorted({each.model for each in group.records() if not each.reduced})
    others = (each for each in group.records() if each.model not in unreduced)
    if unreduced and any(each.answered and each.puzzle.constraints for each in others):
        yield f"In {place}, the puzzles were reduced for every model but {'; '.join(unreduced)}."
    if len({record.threads for record in group.records()}) > 1:
        yield f"Different numbers of threads are mixed in {place}."
    unscored = len(group.instances) - len(group.scored)
    if group.ranked and unscored:
        yield (
            f"In {place}, some models have no record for {unscored:,} of"
            f" {counted(len(group.instances), 'puzzle')}. Scores use only the puzzles that all met."
        )
