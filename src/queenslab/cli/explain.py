"""The `explain` command."""

from queenslab.cli import options
from queenslab.cli.boards import BoardOutput
from queenslab.cli.inputs import PuzzleOptions
from queenslab.hints.explanations import explain


def command(
    to: BoardOutput,
    puzzle: options.PuzzleArgument,
    reading: PuzzleOptions,
    moves: options.Moves = None,
    time_limit: options.TimeLimit = None,
    memory_limit: options.MemoryLimit = None,
) -> int:
    """Say why a puzzle has no solution, and which queens to take away.

    It takes boards up to n=200.

    Example: queenslab explain 8 --queens "a8 c7 e6 b5 d4"
    """
    board = reading.one(puzzle)
    with to.writer(board.n) as writer:
        played = reading.marks("--moves", moves, board)
        found = explain(board, moves=played, time_limit=time_limit, memory_limit=memory_limit)
        return writer.write_advice(found)
