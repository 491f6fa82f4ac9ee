"""The `list` command."""

import json
import sys
from collections.abc import Iterator
from itertools import chain
from typing import Annotated, TextIO

from typer import Option

from queenslab._util.saving import mark_partial
from queenslab.cli import options
from queenslab.cli.boards import BoardOutput, caption, exit_code
from queenslab.cli.inputs import PuzzleOptions, SearchOptions
from queenslab.cli.output import note
from queenslab.core.answers import Result, Status, Task
from queenslab.core.names import names_base
from queenslab.core.puzzle import Puzzle
from queenslab.notations import Format, format_board
from queenslab.runners.loading.driver import Found
from queenslab.runners.solving import listing


def command(
    to: BoardOutput,
    puzzle: options.PuzzleArgument,
    reading: PuzzleOptions,
    searching: SearchOptions,
    fundamental: options.Fundamental = False,
    limit: Annotated[int | None, Option(metavar="K", help="Stop after K solutions.")] = None,
) -> int:
    """List the solutions as they are found.

    Example: queenslab list 8 --fundamental --format chess
    """
    job = searching.prepare(
        reading.one(puzzle), Task.LIST, fundamental=fundamental, max_boards=limit
    )
    to.refuse_if_too_large(job.puzzle.n)
    with to.open() as stream:
        messages = listing(job)
        started = chain([next(messages)], messages)  # A refusal comes before any output.
        if to.as_json:
            result = _write_json(stream, started, fundamental)
        else:
            result = _write_text(stream, started, job.puzzle, to.style or Format.LIST)
            if to.output and result.status is Status.IMPOSSIBLE:
                print("impossible", file=stream)
        if not result.answered:
            mark_partial(stream)
    if not to.as_json:
        note(caption(result))
    return exit_code(result)


def _write_text(
    stream: TextIO, messages: Iterator[Found | Result], puzzle: Puzzle, style: Format
) -> Result:
    while isinstance(message := next(messages), Found):
        text = format_board(puzzle, message.board, style, base=names_base.get())
        label = f"class of {message.class_size}" if message.class_size else ""
        if style is Format.BOARD:
            text = f"{label}\n{text}\n" if label else f"{text}\n"
        elif label:
            text += f"  ({label})"
        print(text, file=stream, flush=stream is sys.stdout)  # The next may be hours away.
    stream.flush()
    return message


def _write_json(stream: TextIO, messages: Iterator[Found | Result], fundamental: bool) -> Result:
    """Write one object, a solution at a time as they arrive."""
    stream.write('{"solutions": [')
    separator = ""
    class_sizes = bytearray()
    while isinstance(message := next(messages), Found):
        stream.write(f"{separator}{list(message.board)}")
        separator = ", "
        if message.class_size:
            class_sizes.append(message.class_size)
    rest = message.to_json() | {"complete": message.count is not None}
    if fundamental:
        rest["class_sizes"] = list(class_sizes)
    other_keys = json.dumps(rest).removeprefix("{")
    stream.write(f"], {other_keys}\n")
    return message
