"""The `hint` command."""

from typing import Annotated

from typer import Option

from queenslab._util.saving import mark_partial
from queenslab.cli import options
from queenslab.cli.boards import BoardOutput, BoardWriter
from queenslab.cli.inputs import PuzzleOptions
from queenslab.cli.output import Exit, has_suffix, note
from queenslab.cli.progress import Bar
from queenslab.errors import InputError
from queenslab.hints.next_step import NextStep, next_deduction, next_step
from queenslab.hints.overview import find_hint
from queenslab.hints.walkthrough import Walkthrough, refuse_if_no_page, walkthrough
from queenslab.notations import Format
from queenslab.runners.isolation.limits import Limits

_PAGES = ".html", ".htm"
_LONG_REASON = 3
"""A queen that needs more deductions than this comes with the advice to ask for them one by one."""


def command(
    to: BoardOutput,
    puzzle: options.PuzzleArgument,
    reading: PuzzleOptions,
    only_next: Annotated[
        bool, Option("--next", help="Give away just one queen, with its reason.")
    ] = False,
    only_deduction: Annotated[
        bool, Option("--deduction", help="Give one deduction, which may only rule squares out.")
    ] = False,
    steps: Annotated[
        bool, Option("--steps", help="Give every deduction on the way to the solution.")
    ] = False,
    heatmap: Annotated[
        bool, Option("--heatmap", help="Count the solutions that have a queen on each square.")
    ] = False,
    moves: options.Moves = None,
    crosses: Annotated[
        str | None,
        Option(metavar="SQUARES", help='Squares that you have ruled out, as in "a1 b1".'),
    ] = None,
    time_limit: options.TimeLimit = None,
    memory_limit: options.MemoryLimit = None,
) -> int:
    """Give hints for a puzzle, from one deduction to the whole way.

    With no option, it says whether the solution is unique, how hard the puzzle is, and which
    squares have a queen in every solution or in none.

    With --moves it gives one queen, as --next does, or says which move to take back.
    With --crosses it gives one deduction, as --deduction does, or says which cross is wrong.
    With --steps, an output file that ends in .html is a page with a board for each step.

    It takes up to 200 empty rows. A heat map visits every solution, so it suits up to about 14.

    Example: queenslab hint 8 --queens "b4 d5" --next
    """
    amounts = {"--next": only_next, "--deduction": only_deduction, "--steps": steps}
    chosen = [flag for flag, is_given in amounts.items() if is_given]
    if len(chosen) > 1:
        raise InputError(f"choose {chosen[0]} or {chosen[1]}: they give away different amounts")
    marks = {"--moves": moves, "--crosses": crosses}
    chosen += [flag for flag, text in marks.items() if text is not None]
    if heatmap and chosen:
        raise InputError(f"choose {chosen[0]} or --heatmap: a heat map shows every completion")
    is_page = has_suffix(to.output, *_PAGES)
    _refuse_wrong_output(to, is_page=is_page, steps=steps)
    board = reading.one(puzzle)
    if is_page:
        refuse_if_no_page(board.n)
    played = reading.marks("--moves", moves, board)
    crossed = reading.marks("--crosses", crosses, board)
    limits = {"time_limit": time_limit, "memory_limit": memory_limit}
    with to.writer(board.n, *_PAGES) as writer:
        if steps:
            way = walkthrough(board, moves=played, crosses=crossed, **limits)
            return _write_page(way, writer) if is_page else writer.write_advice(way)
        if only_deduction or crossed is not None:
            step = next_deduction(board, moves=played, crosses=crossed, **limits)
            return writer.write_advice(step)
        if only_next or played is not None:
            return _write_queen(next_step(board, moves=played, **limits), writer)
        with Bar(estimate=False) as bar:
            found = find_hint(board, heatmap, Limits(time_limit, memory_limit), bar)
        return writer.write_advice(found)


def _refuse_wrong_output(to: BoardOutput, *, is_page: bool, steps: bool) -> None:
    if is_page and not steps:
        raise InputError(f"{to.output} would be a page of steps, which needs --steps")
    if steps and to.is_picture:
        raise InputError("an .svg file holds one board; for the steps, name an .html page")
    if is_page and to.style not in (None, Format.BOARD):
        raise InputError(f"{to.output} would be a page, which takes no --format")


def _write_queen(step: NextStep, writer: BoardWriter) -> Exit:
    code = writer.write_advice(step)
    if step.square and len(step.inferences) > _LONG_REASON and not writer.to.as_json:
        writer.stream.flush()
        note("For one deduction at a time, use --deduction.")
    return code


def _write_page(way: Walkthrough, writer: BoardWriter) -> Exit:
    if not way.complete:
        mark_partial(writer.stream)
        note(f"Not finished: {way.stopped}")
    writer.stream.write(way.to_html())
    return Exit.ANSWERED if way.complete else Exit.NO_ANSWER
