"""The `compare` command."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from queenslab.errors import InputError
from queenslab.models.jobs import Job
from queenslab.models.registry import TEACHING_MODELS
from queenslab.notations import write_json
from queenslab.results import Task
from queenslab.runners.cli import options
from queenslab.runners.cli.comparison_table import print_comparison, print_totals
from queenslab.runners.cli.inputs import Reading, sizes
from queenslab.runners.cli.output import Exit, destination
from queenslab.runners.cli.progress import Bar
from queenslab.runners.comparison import Comparison, compare_job, model_names
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.tour import Stop, tour
from queenslab.runners.trials import DEFAULT_MEMORY_MB, DEFAULT_SECONDS
from queenslab.runners.verdicts import Verdict


def command(
    reading: Reading,
    puzzles: Annotated[
        list[str] | None,
        Argument(
            metavar="[PUZZLE]...", help="Sizes, ranges such as 4..12, or files. None: a tour."
        ),
    ] = None,
    task: Annotated[Task | None, Option(help="What to ask.", show_default="solve")] = None,
    models: Annotated[
        str, Option(help="Models with their options, or model files, separated by commas.")
    ] = ",".join(TEACHING_MODELS),
    repeat: Annotated[int, Option(metavar="K", help="Runs of each model.")] = 1,
    fundamental: options.Fundamental = False,
    time_limit: options.TimeLimit = DEFAULT_SECONDS,
    memory_limit: options.MemoryLimit = DEFAULT_MEMORY_MB,
    threads: Annotated[int, Option(help="Threads for each run.", rich_help_panel="Search")] = 1,
    seed: options.Seed = 0,
    as_json: options.Json = False,
    output: options.Output = None,
) -> int:
    """Time the models, each in its own process, and check that they agree.

    Example: queenslab compare 4..10 --task count --models sat,backtrack,bitmask
    """
    names, limits = model_names(models), Limits(time_limit, memory_limit)
    stops = list(_stops(puzzles or [], reading, task))
    comparisons = []
    with destination(output) as stream:
        for number, stop in enumerate(stops):
            job = Job(stop.puzzle, stop.task, threads=threads, seed=seed, fundamental=fundamental)
            comparisons.append(_compare_with_bar(job, names, limits, repeat, number, len(stops)))
            if not as_json:
                print_comparison(stream, stop.title, comparisons[-1])
        if as_json:
            named = zip(stops, comparisons, strict=True)
            write_json(stream, {"comparisons": [{"name": s.title} | c.to_json() for s, c in named]})
        elif len(comparisons) > 1:
            print_totals(stream, comparisons)
    verdicts = {comparison.verdict for comparison in comparisons}
    if Verdict.DISAGREE in verdicts:
        return Exit.WRONG
    return Exit.NO_ANSWER if Verdict.UNCONFIRMED in verdicts else Exit.ANSWERED


def _stops(arguments: list[str], reading: Reading, task: Task | None) -> Iterator[Stop]:
    if not arguments:
        if replace(reading, base=None) != Reading():
            raise InputError("options that shape a puzzle need a PUZZLE, such as a board size")
        yield from (stop._replace(task=task or stop.task) for stop in tour())
    for argument in arguments:
        title = Path(argument).name if sizes(argument) is None and argument != "-" else ""
        yield from (Stop(title, puzzle, task or Task.SOLVE) for puzzle in reading.many(argument))


def _compare_with_bar(
    job: Job, models: list[str], limits: Limits, repeat: int, done: int, total: int
) -> Comparison:
    runs_each = len(models) * repeat
    started = iter(range(done * runs_each, total * runs_each))
    with Bar(estimate=False, quiet_seconds=0) as bar:

        def show(own_job: Job) -> None:
            label = f"{own_job.task} n={own_job.puzzle.n} with {own_job.model}"
            bar.show(label, next(started), total * runs_each)

        return compare_job(job, models, limits, repeat, before=show)
