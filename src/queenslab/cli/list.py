"""The `list` command."""

import json
import sys
from collections.abc import Iterator
from itertools import chain
from typing import Annotated, TextIO

from typer import Option

from queenslab._util.text import counted, duration
from queenslab.cli import options
from queenslab.cli.boards import BoardWriter, caption, exit_code
from queenslab.cli.inputs import PuzzleOptions, SearchOptions
from queenslab.cli.output import Output, note
from queenslab.core.answers import Result, Status, Task
from queenslab.core.puzzle import Puzzle
from queenslab.notations import Format, format_board
from queenslab.runners.solving import listing
from queenslab.runners.tasks.job import Found


def command(
    to: Output,
    puzzle: options.PuzzleArgument,
    reading: PuzzleOptions,
    searching: SearchOptions,
    fundamental: options.Fundamental = False,
    limit: Annotated[int | None, Option(metavar="K", help="Stop after K solutions.")] = None,
    style: options.BoardFormat = Format.LIST,
) -> int:
    """List the solutions as they are found.

    Example: queenslab list 8 --fundamental --format chess
    """
    job, limits = searching.prepare(
        reading.one(puzzle), Task.LIST, fundamental=fundamental, limit=limit
    )
    with to.open() as stream:
        BoardWriter(stream, style, reading.base, to.as_json).refuse_if_too_large(job.puzzle)
        messages = listing(job, limits)
        messages_started = chain([next(messages)], messages)  # A refusal comes before any output.
        if to.as_json:
            return exit_code(_write_json(stream, messages_started, fundamental))
        result = _write_text(
            stream, messages_started, job.puzzle, style or Format.LIST, reading.base or 0
        )
        if to.output and result.status is Status.IMPOSSIBLE:
            print("impossible", file=stream)
    note(_summary(result, "fundamental solution" if fundamental else "solution"))
    return exit_code(result)


def _write_text(
    stream: TextIO, messages: Iterator[Found | Result], puzzle: Puzzle, style: Format, base: int
) -> Result:
    while isinstance(message := next(messages), Found):
        text = format_board(puzzle, message.board, style, base=base)
        label = f"class of {message.class_size}" if message.class_size else ""
        if style is Format.BOARD:
            text = f"{label}\n{text}\n" if label else f"{text}\n"
        elif label:
            text += f"  ({label})"
        print(text, file=stream, flush=stream is sys.stdout)  # The next may be hours away.
    stream.flush()
    return message


def _write_json(stream: TextIO, messages: Iterator[Found | Result], fundamental: bool) -> Result:
    """One object, written as the solutions arrive."""
    stream.write('{"solutions": [')
    separator, class_sizes = "", bytearray()
    while isinstance(message := next(messages), Found):
        stream.write(f"{separator}{list(message.board)}")
        separator = ", "
        if message.class_size:
            class_sizes.append(message.class_size)
    rest = message.to_json() | {"complete": message.count is not None}
    if fundamental:
        rest["class_sizes"] = list(class_sizes)
    stream.write(f"], {json.dumps(rest)[1:]}\n")
    return message


def _summary(result: Result, noun: str) -> str:
    if result.status is Status.IMPOSSIBLE:
        return caption(result)
    if result.status is Status.UNKNOWN:
        return f"{caption(result)}; the {result.at_least} listed may not be all"
    number = counted(result.count or result.at_least or 0, noun)
    found = number if result.count else f"stopped at {number}"
    took = duration(result.seconds.total)
    return f"{result.puzzle.describe()}: {found}, listed by {result.model} in {took}"
