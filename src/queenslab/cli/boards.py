"""Shows answers that have a board: as text, as JSON or as a picture."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TextIO

from queenslab._util.saving import keep_so_far, mark_partial
from queenslab.cli import options
from queenslab.cli.colouring import drawn
from queenslab.cli.output import Exit, Output, has_suffix, note
from queenslab.core.answers import Result, Status, short_answer
from queenslab.core.names import names_base
from queenslab.errors import InputError
from queenslab.notations import MAX_DRAWN, Format, draw_svg, write_board, write_json
from queenslab.runners.tasks import TASKS

if TYPE_CHECKING:
    from queenslab.hints.explanations import Explanation
    from queenslab.hints.next_step import NextStep
    from queenslab.hints.overview import Hint
    from queenslab.hints.walkthrough import Walkthrough

MAX_TERMINAL_ROWS = 100
"""Unless a format is asked for, a larger board is summarised."""


def exit_code(*results: Result) -> Exit:
    return Exit.ANSWERED if all(result.answered for result in results) else Exit.NO_ANSWER


def caption(result: Result) -> str:
    return TASKS[result.task].describe(result)


def result_json(result: Result) -> dict[str, Any]:
    """The answer with its puzzle, so that `check` can read it back.

    A huge solution stays an array, which `write_json` streams.
    """
    answer = replace(result, solution=None).to_json()
    return answer | {"solution": result.solution, "puzzle": result.puzzle.to_json()}


@dataclass
class BoardOutput(Output):
    """`Output`, for answers that are boards."""

    style: options.BoardFormat = None

    @property
    def is_picture(self) -> bool:
        return has_suffix(self.output, ".svg")

    @contextmanager
    def writer(self, n: int, *types: str, is_many: bool = False) -> Iterator[BoardWriter]:
        """Open the output. Do so before the search, so that a refusal loses no answer."""
        if self.is_picture and self.style not in (None, Format.BOARD):
            raise InputError(f"{self.output} would be a picture, which takes no --format")
        if self.is_picture and is_many:
            raise InputError(f"{self.output} can hold one board, not several")
        self.refuse_if_too_large(n)
        with self.open(".svg", *types) as stream:
            yield BoardWriter(stream, self, is_many)

    def refuse_if_too_large(self, n: int) -> None:
        if self.is_picture and n > MAX_DRAWN:
            raise InputError(f"pictures stop at n={MAX_DRAWN:,}; name another kind of file")
        if self.style in (Format.BOARD, Format.LEETCODE) and n > MAX_DRAWN:
            raise InputError(f"--format {self.style} stops at n={MAX_DRAWN:,}; use --format list")


@dataclass(frozen=True)
class BoardWriter:
    stream: TextIO
    to: BoardOutput
    is_many: bool
    """Among several, each one-line answer starts with its n."""

    def write(self, result: Result, source: str | None = None) -> None:
        is_small = result.puzzle.n <= MAX_TERMINAL_ROWS
        to_file = self.stream is not sys.stdout
        if not result.answered:
            mark_partial(self.stream)
        if self.to.as_json:
            data = result_json(result)
            if source is not None:
                data["source"] = source
            write_json(self.stream, data)
        elif result.status is Status.UNKNOWN and result.solution is None:
            note(caption(result))
        elif self.to.is_picture:
            title = f"{result.puzzle.describe()}: {short_answer(result)}"
            print(draw_svg(result.puzzle, result.solution, title=title), file=self.stream)
        elif self.to.style is Format.BOARD or (self.to.style is None and is_small):
            print(caption(result), file=self.stream)
            print(drawn(result.puzzle, result.solution, self.stream), file=self.stream)
        elif self.to.style or to_file:
            self._write_line(result)
        else:
            self._summarise(result)
        keep_so_far(self.stream)
        if to_file and (self.to.as_json or result.answered or result.solution):
            note(caption(result))

    def write_advice(self, advice: Hint | NextStep | Explanation | Walkthrough) -> Exit:
        if not advice.complete:
            mark_partial(self.stream)
        if self.to.as_json:
            write_json(self.stream, advice.to_json())
        else:
            # The words do not fit in a picture, so they are still printed.
            words = advice.to_text(self.to.style)
            print(words, file=sys.stdout if self.to.is_picture else self.stream)
        if self.to.is_picture:
            print(advice.to_svg(), file=self.stream)
        return Exit.ANSWERED if advice.complete else Exit.NO_ANSWER

    def _write_line(self, result: Result) -> None:
        if self.is_many:
            self.stream.write(f"{result.puzzle.n}: ")
        if result.solution is None:
            print("impossible", file=self.stream)
        else:
            style = self.to.style or Format.LIST
            write_board(self.stream, result.puzzle, result.solution, style, base=names_base.get())
        if self.stream is sys.stdout and not self.is_many:
            self.stream.flush()
            note(caption(result))

    def _summarise(self, result: Result) -> None:
        print(caption(result), file=self.stream)
        if board := result.solution:
            start = [column + names_base.get() for column in board[:8]]
            end = [column + names_base.get() for column in board[-4:]]
            print("columns by row:", *start, "...", *end, file=self.stream)
            note("Too large to draw. Use --output FILE or --format list for the whole board.")
