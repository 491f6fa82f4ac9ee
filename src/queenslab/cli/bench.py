"""The `bench` command."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from queenslab._util.saving import mark_partial
from queenslab._util.text import counted, printable
from queenslab.cli import options
from queenslab.cli.answering import Scheduler
from queenslab.cli.output import Exit, Output, note
from queenslab.cli.progress import Bar
from queenslab.runners.isolation.events import Progress

if TYPE_CHECKING:
    from queenslab.runners.bench.campaign import Campaign

_MAX_DISPUTES = 20


def command(
    to: Output,
    suite: Annotated[
        str,
        Argument(
            metavar="SUITE",
            help="A TOML file, or one of the built-in suites: quick, approaches, ablation, scaling,"
            " encodings, textbook or phase-transition.",
        ),
    ],
    out: Annotated[Path, Option(metavar="DIR", help="Save the runs in this folder.")],
    models: Annotated[
        str | None, Option(help="Models to run instead of the suite's, separated by commas.")
    ] = None,
    time_limit: options.TimeLimit = None,
    memory_limit: options.MemoryLimit = None,
    jobs: Annotated[
        int | None,
        Option(
            metavar="K",
            help="Make K runs at a time. Timings are most reliable with one.",
            show_default="1, or the cluster's threads",
            rich_help_panel="Long jobs",
        ),
    ] = None,
    scheduler: Scheduler = None,
    retry_errors: Annotated[
        bool,
        Option(
            "--retry-errors",
            help="Repeat the runs that crashed, or whose model was not installed.",
            rich_help_panel="Long jobs",
        ),
    ] = False,
) -> int:
    """Run a suite of benchmarks. If it is stopped, the same command resumes.

    Example: queenslab bench quick --out results
    """
    from queenslab.runners.bench.campaign import bench

    with to.open() as stream:
        try:
            with Bar(quiet_seconds=0) as bar:
                campaign = bench(
                    suite,
                    out,
                    jobs=jobs,
                    scheduler=scheduler,
                    models=models,
                    time_limit=time_limit,
                    memory_limit=memory_limit,
                    retry_errors=retry_errors,
                    progress=lambda done, total: bar(Progress("runs", done, total)),
                )
        except KeyboardInterrupt:
            note(f"stopped; finished runs are saved in {out}, and the same command resumes")
            raise
        if not campaign.answered:
            mark_partial(stream)
        to.write(stream, campaign.to_json(), map(printable, _in_words(campaign)))
    if campaign.disagreements:
        return Exit.WRONG
    return Exit.ANSWERED if campaign.answered else Exit.NO_ANSWER


def _in_words(campaign: Campaign) -> Iterator[str]:
    runs = f"{counted(campaign.runs, 'run')} ({campaign.new_runs:,} new)"
    yield f"{campaign.suite}: {runs}: {_tally(campaign.outcomes)}"
    yield f"{counted(len(campaign.cross_checks), 'comparison')}: {_tally(campaign.verdicts)}"
    disputes = [
        f"  {cross_check.task} {cross_check.puzzle.label}: {dispute.message}"
        for cross_check in campaign.cross_checks
        for dispute in cross_check.disputes
    ]
    yield from disputes[:_MAX_DISPUTES]
    if len(disputes) > _MAX_DISPUTES:
        yield f"  and {len(disputes) - _MAX_DISPUTES:,} more"
    yield from (f"{model} failed: {reason}" for model, reason in campaign.errors.items())
    if campaign.without_answer:
        yield f"no expected answer for {counted(campaign.without_answer, 'puzzle')}"
    if campaign.wrong:
        yield f"wrong: {', '.join(campaign.wrong)}"
    yield f"for the results: queenslab report {shlex.quote(str(campaign.directory))}"


def _tally(numbers: Mapping[Any, int]) -> str:
    return ", ".join(f"{number:,} {name}" for name, number in numbers.items() if number)
