"""Boards as text, with their regions in colour where a terminal shows them."""

import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import TextIO

from queenslab.core.puzzle import Puzzle, Solution
from queenslab.notations import Format, format_board
from queenslab.notations.palette import region_colours


def drawn(
    puzzle: Puzzle, solution: Solution | None, stream: TextIO, style: Format = Format.BOARD
) -> str:
    """`format_board`, to be written to this stream. Colour changes none of its characters."""
    text = format_board(puzzle, solution, style)
    if not (puzzle.regions and stream.isatty()):
        return text
    from rich.console import Console
    from rich.text import Text

    console = Console(file=stream)
    if console.color_system not in ("256", "truecolor"):  # With 16, regions would seem to merge.
        return text
    lines = [Text(line) for line in text.split("\n")]
    # The line at which each grid starts: that of the regions' labels, and the board itself.
    first_rows = [text.split("\n").index("regions:") + 1]
    if style is Format.BOARD:
        first_rows.append(1)
    colours = region_colours(puzzle)
    for first in first_rows:
        for line, labels in zip(lines[first:], puzzle.regions, strict=False):
            for (start, end), label in zip(_cells(line.plain, puzzle.n), labels, strict=True):
                line.stylize(f"#000000 on {colours[label]}", start, end)
    with console.capture() as captured:
        console.print(Text("\n").join(lines), end="", soft_wrap=True)
    return captured.get()


def _cells(line: str, n: int) -> Sequence[tuple[int, int]]:
    """Where each of a row's cells is, with the spaces that pad it to the width of the others."""
    ends = [word.end() for word in re.finditer(r"\S+", line)][-n:]
    width = ends[-1] - ends[-2] if n > 1 else 2
    return [(end - width, end) for end in ends]


def show_if_from_picture(name: str, puzzle: Puzzle) -> None:
    """Print a puzzle that was read from a picture, so that the user can compare the two."""
    if not puzzle.colours or sys.stderr is None:
        return
    style = Format.CHESS if puzzle.regions else Format.BOARD
    with suppress(OSError):
        print(f"Read from {name}:", file=sys.stderr)
        print(drawn(puzzle, None, sys.stderr, style), end="\n\n", file=sys.stderr)
