"""The `explain` command."""

from queenslab.runners.cli import options
from queenslab.runners.cli.boards import BoardWriter
from queenslab.runners.cli.inputs import Reading
from queenslab.runners.cli.output import destination
from queenslab.runners.puzzles.explanations import explain


def command(
    puzzle: options.PuzzleArgument,
    reading: Reading,
    time_limit: options.TimeLimit = None,
    memory_limit: options.MemoryLimit = None,
    style: options.Style = None,
    as_json: options.Json = False,
    output: options.Output = None,
) -> int:
    """Say why a puzzle has no completion, and which queens to take away.

    Takes boards up to n=200.

    Example: queenslab explain 8 --queens "a8 c7 e6 b5 d4"
    """
    with destination(output) as stream:
        writer = BoardWriter(stream, style, reading.base, as_json, path=output)
        found = explain(reading.one(puzzle), time_limit=time_limit, memory_limit=memory_limit)
        return writer.write_advice(found)
