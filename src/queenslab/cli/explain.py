"""The `explain` command."""

from queenslab.cli import options
from queenslab.cli.boards import BoardWriter
from queenslab.cli.inputs import PuzzleOptions
from queenslab.cli.output import Output
from queenslab.hints.explanations import explain


def command(
    to: Output,
    puzzle: options.PuzzleArgument,
    reading: PuzzleOptions,
    moves: options.Moves = None,
    time_limit: options.TimeLimit = None,
    memory_limit: options.MemoryLimit = None,
    style: options.BoardFormat = None,
) -> int:
    """Say why a puzzle has no completion, and which queens to take away.

    Takes boards up to n=200.

    Example: queenslab explain 8 --queens "a8 c7 e6 b5 d4"
    """
    with to.open(".svg") as stream:
        writer = BoardWriter(stream, style, reading.base, to.as_json, path=to.output)
        board = reading.one(puzzle)
        found = explain(
            board,
            moves=reading.moves(moves, board),
            time_limit=time_limit,
            memory_limit=memory_limit,
        )
        return writer.write_advice(found)
