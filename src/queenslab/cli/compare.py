"""The `compare` command."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from queenslab._util.saving import keep_so_far, mark_partial
from queenslab._util.text import counted, printable
from queenslab.cli import options
from queenslab.cli.comparison_table import print_comparison, print_totals
from queenslab.cli.inputs import PuzzleOptions, sizes
from queenslab.cli.output import Exit, Output, closed_pipe_as_broken, discard_output, note
from queenslab.cli.progress import Bar
from queenslab.core.answers import Task
from queenslab.models.registry import TEACHING_MODELS
from queenslab.notations import write_json
from queenslab.runners.comparing.race import (
    check_request,
    compare_job,
    option_words,
    solvers_named,
    with_shrunk,
)
from queenslab.runners.comparing.table import Comparison
from queenslab.runners.comparing.tour import TourStop, tour, who_won_where
from queenslab.runners.isolation.calls import sharing_imports
from queenslab.runners.isolation.events import Progress
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.judge import Verdict
from queenslab.runners.store.context import command_options
from queenslab.runners.store.folder import Folder
from queenslab.runners.tasks.job import Job
from queenslab.runners.timed_runs import DEFAULT_MEMORY_MB, DEFAULT_SECONDS


def command(
    to: Output,
    reading: PuzzleOptions,
    puzzles: Annotated[
        list[str] | None,
        Argument(
            metavar="[PUZZLE]...",
            help="Board sizes, ranges such as 4..12, or files."
            " Without any, it takes a tour of sample puzzles.",
        ),
    ] = None,
    task: Annotated[
        Task | None, Option(help="What to ask of each model.", show_default="solve")
    ] = None,
    models: Annotated[
        str,
        Option(
            help="The models to compare, separated by commas."
            " Each is a name with any options, or a file of your own."
            " `all` takes every installed model that can prove a puzzle impossible."
        ),
    ] = ",".join(TEACHING_MODELS),
    repeat: Annotated[int, Option(metavar="K", help="Run each model K times on each puzzle.")] = 1,
    fundamental: options.Fundamental = False,
    maximize: options.Maximize = False,
    shrink: Annotated[
        bool, Option("--shrink", help="Cut a disagreement down to a small puzzle that shows it.")
    ] = False,
    time_limit: options.TimeLimit = DEFAULT_SECONDS,
    memory_limit: options.MemoryLimit = DEFAULT_MEMORY_MB,
    threads: Annotated[
        int,
        Option(metavar="K", help="How many threads each run may use.", rich_help_panel="Search"),
    ] = 1,
    seed: options.Seed = 0,
    out: Annotated[
        Path | None,
        Option(
            metavar="DIR",
            help="Save the runs in this folder, for `queenslab report`.",
            rich_help_panel="Output",
        ),
    ] = None,
) -> int:
    """Time the models, each in its own process, and check that they agree.

    Example: queenslab compare 4..10 --task count --models sat,backtrack,bitmask
    """
    names = solvers_named(models)
    limits = Limits(time_limit, memory_limit)
    if puzzles:
        stops = list(_named_stops(puzzles, reading, task or Task.SOLVE))
    else:
        reading.refuse_without_puzzle()
        stops = _tour_stops(task)
    jobs = [
        Job(
            stop.puzzle,
            stop.task,
            model="",  # Each of the names takes its turn here.
            threads=threads,
            seed=seed,
            fundamental=fundamental,
            limits=limits,
            maximize=maximize,
        )
        for stop in stops
    ]
    for job in jobs:
        check_request(job, repeat)
    comparisons = []
    with ExitStack() as stack:
        folder = None
        if out is not None:
            words = [*(puzzles or []), *command_options(**vars(reading), task=task)]
            words += option_words(jobs[0], names, repeat, out)
            line = shlex.join(["queenslab", "compare", *words])
            folder = stack.enter_context(closing(Folder(out, "compare", line)))
        stream = stack.enter_context(to.open())
        stack.enter_context(_until_the_reader_leaves())
        stack.enter_context(sharing_imports())
        for number, (stop, job) in enumerate(zip(stops, jobs, strict=True)):
            with Bar(estimate=False, quiet_seconds=0) as bar:
                show = partial(_show_overall, bar, number, len(stops))
                comparison = compare_job(job, names, repeat, show, folder, stop.title)
            comparisons.append(comparison)
            if _was_cut_short(comparison):
                mark_partial(stream)
            if not to.as_json:
                print_comparison(stream, stop.title, comparison)
                keep_so_far(stream)
            if shrink:
                with Bar(estimate=False) as bar:
                    comparison = with_shrunk(comparison, job, names, repeat, bar)
                comparisons[-1] = comparison
            if comparison.shrunk and not to.as_json:
                print_comparison(stream, "Shrunk", comparison.shrunk)
                print(f"To repeat it: {printable(comparison.shrunk.command or '')}", file=stream)
        if to.as_json:
            write_json(stream, _json(stops, comparisons))
        elif len(comparisons) > 1:
            print_totals(stream, comparisons)
            if not puzzles:
                print("", *map(printable, who_won_where(stops, comparisons)), sep="\n", file=stream)
    if folder:
        earlier = sum(len(comparison.runs) for comparison in comparisons) - len(folder.added)
        reused = f", and reused {earlier:,} that it held" if earlier else ""
        note(f"saved {counted(len(folder.added), 'run')} in {out}{reused}")
    code = _exit_code(comparisons, planned=len(stops))
    if code is Exit.WRONG and not shrink:
        note("Add --shrink to find a small puzzle that shows the disagreement.")
    return code


def _json(stops: Sequence[TourStop], comparisons: Sequence[Comparison]) -> dict[str, object]:
    named = zip(stops, comparisons, strict=True)
    return {"comparisons": [{"name": stop.title} | each.to_json() for stop, each in named]}


def _exit_code(comparisons: Sequence[Comparison], planned: int) -> Exit:
    verdicts = {comparison.verdict for comparison in comparisons}
    if Verdict.DISAGREE in verdicts:
        return Exit.WRONG
    if Verdict.UNCONFIRMED in verdicts or len(comparisons) < planned:
        return Exit.NO_ANSWER
    return Exit.ANSWERED


def _was_cut_short(comparison: Comparison) -> bool:
    """One model's time-out is a result like any other, so long as there is a verdict."""
    all_answered = all(run.answered for run in comparison.runs)
    return comparison.verdict is Verdict.UNCONFIRMED and not all_answered


@contextmanager
def _until_the_reader_leaves() -> Iterator[None]:
    """The exit code must still tell the verdict, even under `head`."""
    try:
        with closed_pipe_as_broken():
            yield
    except BrokenPipeError:
        discard_output()


def _named_stops(arguments: list[str], reading: PuzzleOptions, task: Task) -> Iterator[TourStop]:
    """The user's own puzzles, each with its file's name as its title."""
    for argument in arguments:
        is_file = sizes(argument) is None and argument != "-"
        title = Path(argument).name if is_file else ""
        for puzzle in reading.many(argument):
            yield TourStop(title, puzzle, task)


def _tour_stops(task: Task | None) -> list[TourStop]:
    """The tour's puzzles, each with its own task unless one is given."""
    stops = tour()
    if task is None:
        return stops
    if task is Task.BEST:
        stops = [stop for stop in stops if stop.puzzle.weights]
    return [stop._replace(task=task) for stop in stops]


def _show_overall(bar: Bar, comparisons_done: int, comparisons: int, step: Progress) -> None:
    runs = step.total or 0
    bar(Progress(step.label, comparisons_done * runs + step.done, comparisons * runs))
