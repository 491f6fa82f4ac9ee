"""The `count` command."""

from contextlib import closing

from queenslab.cli import options
from queenslab.cli.answering import CheckpointFile, Scheduler, answers
from queenslab.cli.boards import caption, exit_code
from queenslab.cli.inputs import PuzzleOptions, SearchOptions
from queenslab.cli.output import Exit, Output, note
from queenslab.core.answers import Task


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
    code = Exit.ANSWERED
    with to.open() as stream, closing(answers(jobs, checkpoint, scheduler)) as results:
        for result in results:
            if scheduler and result.effort and "units" not in result.effort:
                note(f"n={result.puzzle.n}: {result.model} cannot split a count, so it ran here")
            to.write(stream, result.to_json(), [caption(result)])
            code = code or exit_code(result)
    return code
