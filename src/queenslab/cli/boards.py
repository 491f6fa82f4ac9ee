"""Shows answers that have a board: as text, as JSON or as a picture."""

from __future__ import annotations

import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from queenslab._util.saving import PUZZLE, keep_so_far, role_of
from queenslab._util.text import duration, printable
from queenslab.cli.output import Exit, has_suffix, note
from queenslab.core.answers import Result, Status
from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError
from queenslab.notations import MAX_DRAWN, Format, draw_svg, format_board, write_board, write_json

if TYPE_CHECKING:
    from queenslab.hints.explanations import Explanation
    from queenslab.hints.next_step import NextStep
    from queenslab.hints.overview import Hint

MAX_TERMINAL_ROWS = 100
"""Unless a format is asked for, a larger board is summarised."""


def exit_code(*results: Result) -> Exit:
    return Exit.ANSWERED if all(result.answered for result in results) else Exit.NO_ANSWER


def caption(result: Result) -> str:
    """Such as "n=8, 2 queens given: solved by backtrack in 0.1 ms"."""
    start, took = result.puzzle.describe(), duration(result.seconds.total)
    model, reason = printable(result.model), printable(result.reason or "")
    if result.status is Status.UNKNOWN:
        return f"{start}: unknown, no answer from {model} after {took}: {reason}"
    if result.status is Status.SOLVED:
        return f"{start}: solved by {model} in {took}"
    if reason:
        return f"{start}: impossible: {reason}"
    return f"{start}: impossible, no solution exists; shown by {model} in {took}"


def result_json(result: Result) -> dict[str, Any]:
    """With the puzzle, for `check`. A huge solution stays an array, for `write_json` to stream."""
    answer = replace(result, solution=None).to_json()
    return answer | {"solution": result.solution, "puzzle": result.puzzle.to_json()}


@dataclass(frozen=True)
class BoardWriter:
    stream: TextIO
    style: Format | None
    base: int | None
    as_json: bool
    in_range: bool = False
    """Over a range of sizes, each one-line answer starts with its n."""
    path: Path | None = None
    """The file that `stream` will become. One that ends in .svg gets a picture."""

    def __post_init__(self) -> None:
        if self.is_picture and self.style not in (None, Format.BOARD):
            raise InputError(f"{self.path} would be a picture, which takes no --format")
        if self.is_picture and self.in_range:
            raise InputError(f"{self.path} can hold one board, not a range of sizes")

    @property
    def is_picture(self) -> bool:
        return has_suffix(self.path, ".svg")

    def refuse_if_too_large(self, puzzle: Puzzle) -> None:
        """Call before the search, so that no answer is lost."""
        if self.is_picture and puzzle.n > MAX_DRAWN:
            raise InputError(f"pictures stop at n={MAX_DRAWN:,}; name another kind of file")
        if self.style in (Format.BOARD, Format.LEETCODE) and puzzle.n > MAX_DRAWN:
            raise InputError(f"--format {self.style} stops at n={MAX_DRAWN:,}; use --format list")

    def write(self, result: Result) -> None:
        is_small = result.puzzle.n <= MAX_TERMINAL_ROWS
        to_file = self.stream is not sys.stdout
        if result.solution is None and role_of(self.path) == PUZZLE:
            note(f"{caption(result)}; {self.path} is left as it was")
            return
        if self.as_json:
            write_json(self.stream, result_json(result))
        elif result.status is Status.UNKNOWN:
            note(caption(result))
        elif self.is_picture:
            title = f"{result.puzzle.describe()}: {result.status}"
            print(draw_svg(result.puzzle, result.solution, title=title), file=self.stream)
        elif self.style is Format.BOARD or (self.style is None and is_small):
            print(caption(result), file=self.stream)
            print(format_board(result.puzzle, result.solution), file=self.stream)
        elif self.style or to_file:
            self._write_line(result)
        else:
            self._summarise(result)
        keep_so_far(self.stream)
        if to_file and (self.as_json or result.answered):
            note(caption(result))

    def write_advice(self, advice: Hint | NextStep | Explanation) -> Exit:
        if self.as_json:
            write_json(self.stream, advice.to_json())
        else:
            # The words do not fit in a picture, so they are still printed.
            words = advice.to_text(self.style, base=self.base or 0)
            print(words, file=sys.stdout if self.is_picture else self.stream)
        if self.is_picture:
            print(advice.to_svg(), file=self.stream)
        return Exit.ANSWERED if advice.complete else Exit.NO_ANSWER

    def _write_line(self, result: Result) -> None:
        if self.in_range:
            self.stream.write(f"{result.puzzle.n}: ")
        if result.solution is None:
            print("impossible", file=self.stream)
        else:
            style = self.style or Format.LIST
            write_board(self.stream, result.puzzle, result.solution, style, base=self.base or 0)
        if self.stream is sys.stdout and not self.in_range:
            self.stream.flush()
            note(caption(result))

    def _summarise(self, result: Result) -> None:
        print(caption(result), file=self.stream)
        if board := result.solution:
            ends = (
                " ".join(str(c + (self.base or 0)) for c in part)
                for part in (board[:8], board[-4:])
            )
            print("columns by row:", " ... ".join(ends), file=self.stream)
            note("Too large to draw. Use --output FILE or --format list for the whole board.")
