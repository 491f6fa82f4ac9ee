"""The `count` command."""

from contextlib import closing
from functools import partial

from queenslab.cli import options
from queenslab.cli.answering import Batch, CheckpointFile, Scheduler
from queenslab.cli.boards import caption, exit_code
from queenslab.cli.inputs import PuzzleOptions, SearchOptions
from queenslab.cli.output import Output, note
from queenslab.core.answers import Task


def command(
    to: Output,
    puzzles: options.PuzzlesArgument,
    reading: PuzzleOptions,
    searching: SearchOptions,
    fundamental: options.Fundamental = False,
    checkpoint: CheckpointFile = None,
    scheduler: Scheduler = None,
) -> int:
    """Count the solutions.

    Example: queenslab count 4..12 --fundamental
    """
    prepare = partial(searching.prepare, task=Task.COUNT, fundamental=fundamental)
    batch = Batch.of(puzzles, reading, prepare)
    code = batch.code
    with to.open() as stream, closing(batch.answers(checkpoint, scheduler)) as results:
        for result, source in zip(results, batch.sources, strict=True):
            if scheduler and result.effort and "units" not in result.effort:
                note(f"n={result.puzzle.n}: {result.model} cannot split a count, so it ran here")
            to.write(
                stream, result.to_json() | source, [": ".join([*source.values(), caption(result)])]
            )
            code = code or exit_code(result)
    return code
