"""Runs a suite into a folder, resuming where an earlier attempt stopped."""

from __future__ import annotations

import os
import shlex
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from queenslab._util.codec import Plain
from queenslab._util.text import counted, html_table
from queenslab.errors import require_between
from queenslab.runners.bench.cross_checks import CrossCheck, judge_records
from queenslab.runners.bench.schedule import Schedule
from queenslab.runners.bench.suite import Suite, load_suite
from queenslab.runners.cluster.dask_workers import Cluster
from queenslab.runners.cluster.workers import MAX_JOBS, LocalWorkers, Workers
from queenslab.runners.comparing.race import model_names
from queenslab.runners.isolation.calls import sharing_imports
from queenslab.runners.judge import Verdict
from queenslab.runners.running.stream import prepare_for
from queenslab.runners.store.context import command_options
from queenslab.runners.store.folder import Folder
from queenslab.runners.store.labels import add_labels
from queenslab.runners.store.planned import PlannedRun, make_run
from queenslab.runners.store.records import Record, failures, standing
from queenslab.runners.store.versions import versions_now


@dataclass(frozen=True)
class Campaign(Plain):
    """A finished suite. The verdicts cover every run in its folder."""

    suite: str
    directory: Path
    runs: int
    """In the suite, those skipped included."""
    new_runs: int
    """How many of them this call recorded."""
    answered: int
    outcomes: Mapping[str, int]
    """The suite's runs by outcome."""
    cross_checks: tuple[CrossCheck, ...]
    wrong: Mapping[str, tuple[str, ...]]
    """Each model that is provably wrong, with a line for each proof."""
    errors: Mapping[str, str] = field(default_factory=dict)
    """Each model that crashed or is not installed, with the commonest reason."""
    without_answer: int = 0
    """The puzzles that are left out by the `expect` of their own `[[puzzles]]`."""

    _not_in_json = ("cross_checks",)

    def _repr_html_(self) -> str:
        title = f"{self.suite}: {self.answered:,} of {counted(self.runs, 'run')} answered"
        notes = [f"{model} is wrong: {proofs[0]}" for model, proofs in self.wrong.items()]
        notes += [f"{model}: {reason}" for model, reason in self.errors.items()]
        return html_table(title, ("verdict", "questions"), self.verdicts.items(), notes)

    @property
    def disagreements(self) -> list[CrossCheck]:
        return [cross_check for cross_check in self.cross_checks if cross_check.disputes]

    @property
    def verdicts(self) -> dict[Verdict, int]:
        found = Counter(cross_check.verdict for cross_check in self.cross_checks)
        return {verdict: found[verdict] for verdict in Verdict}


def bench(
    suite: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    models: Iterable[str] | str | None = None,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    progress: Callable[[int, int], None] | None = None,
    retry_errors: bool = False,
) -> Campaign:
    """Make each run of the suite that the folder `out` does not yet hold.

    `suite` is a TOML file or a built-in name. `jobs` runs go on at a time: by default one, or with
    a Dask `scheduler` one for each worker thread. `models` and the limits replace the suite's own.
    `progress` is told how many runs are recorded, and out of how many. `retry_errors` makes the
    runs again that crashed, or whose model was not installed.
    """
    require_between("jobs", 1 if jobs is None else jobs, 1, MAX_JOBS)
    names = None if models is None else model_names(models)
    loaded = load_suite(suite, names, time_limit, memory_limit)
    options = command_options(
        out=out,
        models=",".join(names) if names else None,
        time_limit=time_limit,
        memory_limit=memory_limit,
        jobs=jobs,
        scheduler=scheduler,
    )
    command = shlex.join(["queenslab", "bench", os.fspath(suite), *options])
    with (
        sharing_imports(),
        closing(_workers(jobs, scheduler)) as workers,
        closing(Folder(out, loaded.name, command, retry=retry_errors)) as folder,
    ):
        folder.refuse_changes(
            loaded.planned_runs, lambda model: workers.call(partial(versions_now, model))
        )
        folder.expect(loaded.planned_runs)
        add_labels(Path(out), loaded.labels)
        if type(workers) is Workers:  # Other workers have templates of their own.
            prepare_for(each.job for each in loaded.planned_runs if each.key not in folder.saved)
        for done in _run_all(loaded.planned_runs, folder, workers):
            if progress:
                progress(done, len(loaded.planned_runs))
    return _summary(loaded, Path(out), folder)


def _workers(jobs: int | None, scheduler: str | None) -> Workers:
    if scheduler is not None:
        return Cluster(scheduler, jobs)
    return LocalWorkers(jobs) if jobs and jobs > 1 else Workers()


def _run_all(planned_runs: Sequence[PlannedRun], folder: Folder, workers: Workers) -> Iterator[int]:
    """Make the runs that are left, and after each yield how many are recorded.

    Only this loop writes, so a run that a cluster had to make twice is still recorded once.
    """
    schedule = Schedule(planned_runs, folder.saved)
    running: dict[Future[Record], PlannedRun] = {}

    def finish(planned: PlannedRun, record: Record) -> int:
        folder.add(record)
        schedule.finish(planned, record)
        return len(planned_runs) - schedule.left

    yield len(planned_runs) - schedule.left
    while schedule.left:
        while len(running) < workers.slots and (planned := schedule.take()):
            if limit_hit_at := schedule.smaller_size_at_limit(planned):
                yield finish(planned, planned.skipped(limit_hit_at))
            else:
                call = partial(make_run, planned, concurrent=workers.share_a_machine)
                running[workers.submit(call)] = planned
        for future in workers.finished(running):
            yield finish(running.pop(future), workers.result(future))


def _summary(suite: Suite, directory: Path, folder: Folder) -> Campaign:
    own = [folder.saved[planned.key] for planned in suite.planned_runs]
    judgement = judge_records(standing(folder.records))
    outcomes = Counter(str(record.outcome) for record in own)
    return Campaign(
        suite=suite.name,
        directory=directory,
        runs=len(own),
        new_runs=len(folder.added),
        answered=sum(record.answered for record in own),
        outcomes=dict(outcomes.most_common()),
        cross_checks=judgement.cross_checks,
        wrong=judgement.wrong,
        errors=failures(own),
        without_answer=suite.without_answer,
    )
