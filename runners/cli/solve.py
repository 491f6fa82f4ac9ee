"""The `solve` command."""

from queenslab.results import Task
from queenslab.runners.answers import answer
from queenslab.runners.cli import options
from queenslab.runners.cli.boards import BoardWriter, exit_code
from queenslab.runners.cli.inputs import Reading, Searching
from queenslab.runners.cli.output import destination


def command(
    puzzle: options.PuzzleArgument,
    reading: Reading,
    searching: Searching,
    style: options.Style = None,
    as_json: options.Json = False,
    output: options.Output = None,
) -> int:
    """Find one solution, or show that there is none.

    Example: queenslab solve 8 --queens "b4 d5"
    """
    job, limits = searching.prepare(reading.one(puzzle), Task.SOLVE)
    with destination(output) as stream:
        writer = BoardWriter(stream, style, reading.base, as_json)
        writer.refuse_if_too_large(job.puzzle)
        result = answer(job, limits)
        writer.write(result)
    return exit_code(result)
