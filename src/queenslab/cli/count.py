"""The `count` command."""

from contextlib import closing
from functools import partial
from typing import Annotated

from typer import Option

from queenslab.cli import options
from queenslab.cli.answering import Batch, CheckpointFile, Scheduler
from queenslab.cli.boards import caption, exit_code
from queenslab.cli.inputs import PuzzleOptions, SearchOptions
from queenslab.cli.output import Exit, Output, note
from queenslab.cli.progress import Bar
from queenslab.core.answers import Task
from queenslab.errors import InputError
from queenslab.runners.estimating import estimable, estimate_for, is_estimable


def command(
    to: Output,
    puzzles: options.PuzzlesArgument,
    reading: PuzzleOptions,
    searching: SearchOptions,
    fundamental: options.Fundamental = False,
    estimate: Annotated[
        bool, Option("--estimate", help="Sample for --time-limit or 3 s, and give a 95% interval.")
    ] = False,
    checkpoint: CheckpointFile = None,
    scheduler: Scheduler = None,
) -> int:
    """Count the solutions.

    Example: queenslab count 4..12 --fundamental
    """
    prepare = partial(searching.prepare, task=Task.COUNT, fundamental=fundamental)
    if estimate:
        if fundamental or checkpoint or scheduler or searching.model != "auto":
            raise InputError(
                "--estimate does not go with --fundamental, --model, --checkpoint or --scheduler"
            )
        return _estimate(to, Batch.of(puzzles, reading, lambda each: estimable(prepare(each))))
    batch = Batch.of(puzzles, reading, prepare)
    code = batch.code
    with to.open() as stream, closing(batch.answers(checkpoint, scheduler)) as results:
        for result, source in zip(results, batch.sources, strict=True):
            if scheduler and result.effort and "units" not in result.effort:
                note(f"n={result.puzzle.n}: {result.model} cannot split a count, so it ran here")
            to.write(
                stream, result.to_json() | source, [": ".join([*source.values(), caption(result)])]
            )
            if not (result.answered or fundamental) and is_estimable(result.puzzle):
                note(f"n={result.puzzle.n}: count PUZZLE --estimate takes a few seconds")
            code = code or exit_code(result)
    return code


def _estimate(to: Output, batch: Batch) -> int:
    code = batch.code
    with to.open() as stream:
        for job, source in zip(batch.jobs, batch.sources, strict=True):
            with Bar(estimate=False) as bar:
                found = estimate_for(job, bar)
            to.write(stream, found.to_json() | source, [": ".join([*source.values(), str(found)])])
            code = code or (Exit.ANSWERED if found.estimate else Exit.NO_ANSWER)
    return code
