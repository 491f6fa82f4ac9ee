"""The `count` command."""

from functools import partial

from queenslab._util.saving import keep_so_far
from queenslab._util.text import counted, duration, printable
from queenslab.cli import options
from queenslab.cli.boards import caption, exit_code
from queenslab.cli.inputs import PuzzleOptions, SearchOptions
from queenslab.cli.long_jobs import CheckpointFile, Scheduler, resuming
from queenslab.cli.output import Output, note
from queenslab.cli.progress import Bar
from queenslab.core.answers import Result, Task
from queenslab.notations import write_json
from queenslab.runners.solving import long_jobs


def command(
    to: Output,
    puzzle: options.PuzzlesArgument,
    reading: PuzzleOptions,
    searching: SearchOptions,
    fundamental: options.Fundamental = False,
    checkpoint: CheckpointFile = None,
    scheduler: Scheduler = None,
) -> int:
    """Count the solutions.

    Example: queenslab count 4..12 --fundamental
    """
    puzzles = reading.many(puzzle)
    jobs = [searching.prepare(each, Task.COUNT, fundamental=fundamental) for each in puzzles]
    results = []
    with (
        to.open() as stream,
        long_jobs([job for job, _ in jobs], checkpoint, scheduler) as finish,
    ):
        for job, limits in jobs:
            with Bar() as bar:
                results.append(finish(job, limits, partial(resuming, bar, 0)))
            if scheduler and results[-1].effort and "units" not in results[-1].effort:
                note(f"n={job.puzzle.n}: {results[-1].model} cannot split a count, so it ran here")
            if to.as_json:
                write_json(stream, results[-1].to_json())
            else:
                print(_in_words(results[-1]), file=stream)
            keep_so_far(stream)
    return exit_code(*results)


def _in_words(result: Result) -> str:
    if result.count is None:
        return f"{caption(result)}; at least {result.at_least or 0} found"
    if result.count == 0:
        return f"{caption(result)} (0 solutions)"
    plural = "" if result.count == 1 else "s"
    found = f"{result.count} solution{plural}"
    if result.classes:
        sizes = ", ".join(f"{counted(k, 'class')} of {size}" for size, k in result.classes.items())
        total = sum(size * number for size, number in result.classes.items())
        found = f"{result.count} fundamental solution{plural} ({sizes}; {total} in all)"
    took = duration(result.seconds.total)
    return f"{result.puzzle.describe()}: {found}, counted by {printable(result.model)} in {took}"
