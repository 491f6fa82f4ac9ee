"""Warnings about timings that should not be compared as they stand."""

from collections import Counter
from collections.abc import Iterator, Sequence

from queenslab.reporting.groups import Group, Section, grouped
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.store.records import Record
from queenslab.text import counted, some


def cautions(records: Sequence[Record], sections: Sequence[Section]) -> tuple[str, ...]:
    timed = [record for record in records if not record.skipped]
    found = [*_machines(timed), *_software(timed), *_concurrency(timed)]
    for section in sections:
        found += _unfairness(section.whole)
    return tuple(found)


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
    environments = {record.environment for record in records}
    versions = {
        pair for each in environments for pair in [("Python", each.python), *each.libraries.items()]
    }
    mixed = [
        f"{name} ({', '.join(version for _, version in pairs)})"
        for name, pairs in grouped(sorted(versions), lambda pair: pair[0]).items()
        if len(pairs) > 1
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
            " An unsolved run scores twice the longest time limit used on its puzzle."
        )
    unreduced = sorted({each.model for each in group.records() if not each.reduced})
    if unreduced and any(each.reduced and each.puzzle.constraints for each in group.records()):
        yield f"In {place}, the puzzles were reduced for every model but {some(unreduced)}."
    if len({record.threads for record in group.records()}) > 1:
        yield f"Different numbers of threads are mixed in {place}. Times are wall-clock times."
    if group.ranked and (partial := len(group.instances) - len(group.scored)):
        yield (
            f"In {place}, some models have no record for {partial:,} of"
            f" {counted(len(group.instances), 'puzzle')}. Scores use only the puzzles that all met."
        )
