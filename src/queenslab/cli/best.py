"""The `best` command."""

from functools import partial

from queenslab.cli import options
from queenslab.cli.answering import Batch
from queenslab.cli.boards import BoardOutput
from queenslab.cli.inputs import PuzzleOptions, SearchOptions
from queenslab.core.answers import Task


def command(
    to: BoardOutput,
    puzzles: options.PuzzlesArgument,
    reading: PuzzleOptions,
    searching: SearchOptions,
    maximize: options.Maximize = False,
) -> int:
    """Find the solution of least total weight, and prove that none is cheaper.

    If a limit stops it, it gives the best board so far and a bound, and exits with 3.

    Example: queenslab generate 20 --kind weighted | queenslab best -
    """
    prepare = partial(searching.prepare, task=Task.BEST, maximize=maximize)
    batch = Batch.of(puzzles, reading, prepare)
    return batch.write_boards(batch.answers(), to)
