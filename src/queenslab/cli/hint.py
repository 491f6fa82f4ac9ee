"""The `hint` command."""

from typing import Annotated

from typer import Option

from queenslab.cli import options
from queenslab.cli.boards import BoardOutput
from queenslab.cli.inputs import PuzzleOptions
from queenslab.cli.progress import Bar
from queenslab.errors import InputError
from queenslab.hints.next_step import next_step
from queenslab.hints.overview import find_hint
from queenslab.runners.isolation.limits import Limits


def command(
    to: BoardOutput,
    puzzle: options.PuzzleArgument,
    reading: PuzzleOptions,
    only_next: Annotated[
        bool, Option("--next", help="Give away just one queen, with its reason.")
    ] = False,
    heatmap: Annotated[
        bool, Option("--heatmap", help="Count the completions through each square.")
    ] = False,
    moves: options.Moves = None,
    time_limit: options.TimeLimit = None,
    memory_limit: options.MemoryLimit = None,
) -> int:
    """Say whether the completion is unique, which queens are forced and which squares are dead.

    With --moves it gives one step, as --next does, or says which move to take back.

    Takes up to 200 empty rows. A heat map visits every completion, so it suits about 14.

    Example: queenslab hint 8 --queens "b4 d5" --next
    """
    if heatmap and (only_next or moves is not None):
        flag = "--next" if only_next else "--moves"
        raise InputError(f"choose {flag} or --heatmap: a heat map gives away more than one step")
    board = reading.one(puzzle)
    with to.writer(board.n) as writer:
        if only_next or moves is not None:
            played = reading.moves(moves, board)
            step = next_step(board, moves=played, time_limit=time_limit, memory_limit=memory_limit)
            return writer.write_advice(step)
        with Bar(estimate=False) as bar:
            found = find_hint(board, heatmap, Limits(time_limit, memory_limit), bar)
        return writer.write_advice(found)
